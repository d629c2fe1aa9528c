//! `select`, `extend-select` and `ignore`, from a file, from flags or from an editor.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::str::FromStr;

use document::{Group, Rule, RuleSet, Severity};
use lint::rules;
use lint::rules::UnknownRule;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pub select: Option<Vec<Selector>>,
    pub extend_select: Vec<Selector>,
    pub ignore: Vec<Selector>,
}

/// A rule's name, a group's name or `all`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Selector {
    name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precision {
    All,
    Group,
    /// The name of the rule that this one was split from.
    FormerRule,
    Rule,
}

impl Selection {
    /// The selected rules. The most precise selector that covers a rule decides, and `ignore` wins
    /// a tie. A rule that none covers stays as in `base`, unless there is a `select`.
    pub(super) fn over(&self, base: &RuleSet) -> RuleSet {
        lint::rules::matching(|rule| {
            let wanted = precision(self.select.iter().flatten().chain(&self.extend_select), rule);
            match (wanted, precision(&self.ignore, rule)) {
                (None, None) => self.select.is_none() && base.contains(rule),
                (wanted, ignored) => wanted > ignored,
            }
        })
    }
}

/// The rules whose severity a table changes. The most precise selector decides.
pub(super) fn severities(table: &BTreeMap<Selector, Severity>) -> Vec<(&'static Rule, Severity)> {
    let chosen = |rule: &'static Rule| {
        let covering =
            table.iter().filter_map(|(it, severity)| Some((precision([it], rule)?, severity)));
        Some((rule, *covering.max()?.1))
    };
    rules::all().filter_map(chosen).collect()
}

fn precision<'a>(
    selectors: impl IntoIterator<Item = &'a Selector>,
    rule: &Rule,
) -> Option<Precision> {
    let covering = selectors.into_iter().filter(|selector| rule.is_named_by(&selector.name));
    let precision = |selector: &Selector| match selector.name.as_str() {
        "all" => Precision::All,
        name if name == rule.group.name() => Precision::Group,
        name if name == rule.name => Precision::Rule,
        _ => Precision::FormerRule,
    };
    covering.map(precision).max()
}

impl Selector {
    pub fn names() -> impl Iterator<Item = &'static str> {
        let groups = Group::ALL.map(Group::name);
        ["all"].into_iter().chain(groups).chain(rules::all().map(|rule| rule.name))
    }
}

impl FromStr for Selector {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        rules::select(name.trim()).map(|_| Self { name: name.trim().into() })
    }
}

impl TryFrom<String> for Selector {
    type Error = UnknownRule;

    fn try_from(name: String) -> Result<Self, UnknownRule> {
        name.parse()
    }
}

impl JsonSchema for Selector {
    fn schema_name() -> Cow<'static, str> {
        "Selector".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": Self::names().collect::<Vec<_>>() })
    }
}
