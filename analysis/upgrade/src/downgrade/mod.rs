//! Spells the forms of later releases as an earlier one reads them.

mod attributes;
mod constants;
mod instructions;
mod intrinsics;
mod metadata;
mod respelling;
mod steps;
mod targets;

pub use respelling::{Respelling, respellings};
pub(crate) use steps::{close_gaps, declare_intrinsics, respell_forms};
pub use steps::{empties_group, first_gap, undeclared_intrinsics};
