//! The rules, one file each, and how they are chosen. Those of our verifier are in `document`.

mod definition;
mod selection;

mod link;
mod lit;
pub(crate) mod llvm;
mod perf;
mod release;
mod style;
pub(crate) mod suspicious;
mod ub;

use std::sync::LazyLock;

pub(crate) use definition::{Check, Lint, LlvmCheck, rule};
use document::{Rule, RuleSet, verifier};
use itertools::Itertools;
pub use selection::{UnknownRule, default_set, matching, select};

static LINTS: LazyLock<Vec<&Lint>> = LazyLock::new(|| {
    inventory::iter::<Lint>().sorted_by_key(|lint| (lint.rule.group, lint.rule.name)).collect()
});

/// The rule that warns of spills.
pub static SPILL_PRESSURE: &Rule = &perf::spill_pressure::RULE;

/// Every rule: the verifier's, and then the others by group and name.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    verifier::rules().chain(LINTS.iter().map(|lint| lint.rule))
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// Whether a rule reports only with the help of LLVM.
pub fn needs_llvm(rule: &Rule) -> bool {
    llvm::RULES.contains(&rule)
        || matches!(check_of(rule), Some(Check::Llvm { .. } | Check::RunLines(_)))
}

/// The lints among `rules`, each with its check.
pub(crate) fn checks(rules: &RuleSet) -> impl Iterator<Item = (&'static Rule, Check)> {
    LINTS
        .iter()
        .filter_map(|lint| Some((lint.rule, lint.check?)))
        .filter(|(rule, _)| rules.contains(rule))
}

fn check_of(rule: &Rule) -> Option<Check> {
    LINTS.iter().find(|lint| lint.rule == rule)?.check
}
