//! Costs that LLVM confirms.

mod coalesce_loads;
mod coalesce_stores;
mod disjoint_or;
mod spill_pressure;
