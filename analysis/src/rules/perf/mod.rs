//! Costs that LLVM confirms.

mod coalesce_loads;
mod coalesce_stores;
mod disjoint_or;
mod spill_pressure;

use super::Rule;

pub(super) const RULES: &[&Rule] =
    &[&spill_pressure::RULE, &coalesce_loads::RULE, &coalesce_stores::RULE, &disjoint_or::RULE];
