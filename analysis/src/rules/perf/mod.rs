//! Costs that LLVM confirms.

use super::rules;

rules! {
    spill_pressure
    coalesce_loads
    coalesce_stores
    disjoint_or
}
