//! What the server offers on a document, one folder for each family of features.

mod dumps;
pub mod editing;
mod facts;
mod fixes;
mod performance;
mod proofs;
mod tests;
mod tools;
mod upgrade;

use super::feature::Feature;

/// The features, in the order in which their hover sections, actions and lenses appear.
pub const ALL: &[&dyn Feature] = &[
    &fixes::Fixes,
    &upgrade::Upgrade,
    &tests::Tests,
    &dumps::Dumps,
    &editing::Editing,
    &facts::Facts,
    &performance::Performance,
    &proofs::Proofs,
    &tools::Tools,
];
