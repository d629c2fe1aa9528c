//! The rules, one file each, and how they are chosen.

mod definition;
mod selection;

mod lit;
pub(crate) mod llvm;
mod old;
mod perf;
mod style;
pub(crate) mod suspicious;
mod ub;
pub(crate) mod verify;

use definition::rules;
pub(crate) use definition::{Check, rule};
pub use definition::{Group, Rule};
pub use selection::{RuleSet, UnknownRule};

const TABLES: &[&[&Rule]] = &[
    verify::RULES,
    old::RULES,
    llvm::RULES,
    ub::RULES,
    suspicious::RULES,
    perf::RULES,
    lit::RULES,
    style::RULES,
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    TABLES.iter().copied().flatten().copied()
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}
