//! Costs that LLVM confirms.

mod spill_pressure;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&spill_pressure::RULE];
