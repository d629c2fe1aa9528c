//! Sets of rules, named as users name them.

use document::wording::nearest;
use document::{Group, Rule, RuleSet};

use super::all;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no rule or group `{name}`; {}", match nearest {
    Some(nearest) => format!("did you mean `{nearest}`?"),
    None => "`irlens rule` lists them".into(),
})]
pub struct UnknownRule {
    pub name: String,
    pub nearest: Option<&'static str>,
}

pub fn matching(wanted: impl Fn(&Rule) -> bool) -> RuleSet {
    all().filter(|rule| wanted(rule)).collect()
}

/// The default on the command line. An editor runs [`all`].
pub fn default_set() -> RuleSet {
    matching(|rule| rule.group != Group::Style)
}

/// The rules that a rule's name, a group's name or `all` stands for.
pub fn select(name: &str) -> Result<RuleSet, UnknownRule> {
    let groups = Group::ALL.map(Group::name);
    let known = || all().map(|rule| rule.name).chain(groups).chain(["all"]);
    if !known().any(|known| known == name) {
        return Err(UnknownRule { name: name.into(), nearest: nearest(name, known()) });
    }
    Ok(matching(|rule| rule.is_named_by(name)))
}
