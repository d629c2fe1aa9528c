//! Sets of rules, named as users name them.

use std::str::FromStr;

use super::{Group, Rule, all};
use crate::spelling::nearest;

/// Keeps the order of the rules' tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleSet(Vec<&'static Rule>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no rule or group `{name}`; {}", match nearest {
    Some(nearest) => format!("did you mean `{nearest}`?"),
    None => "`irlens rule` lists them".into(),
})]
pub struct UnknownRule {
    pub name: String,
    pub nearest: Option<&'static str>,
}

impl RuleSet {
    pub fn matching(wanted: impl Fn(&Rule) -> bool) -> Self {
        Self(all().filter(|rule| wanted(rule)).collect())
    }

    /// Every rule: the default in an editor.
    pub fn all() -> Self {
        Self::matching(|_| true)
    }

    pub fn contains(&self, rule: &Rule) -> bool {
        self.0.contains(&rule)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static Rule> {
        self.0.iter().copied()
    }
}

/// The default on the command line.
impl Default for RuleSet {
    fn default() -> Self {
        Self::matching(|rule| rule.group != Group::Style)
    }
}

/// Reads a rule's name, a group's name or `all`.
impl FromStr for RuleSet {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        let groups = Group::ALL.map(Group::name);
        let known = || all().map(|rule| rule.name).chain(groups).chain(["all"]);
        if !known().any(|known| known == name) {
            return Err(UnknownRule { name: name.into(), nearest: nearest(name, known()) });
        }
        Ok(Self::matching(|rule| ["all", rule.group.name(), rule.name].contains(&name)))
    }
}
