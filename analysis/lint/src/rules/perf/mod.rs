//! Costs that LLVM confirms.

mod bank_conflict;
mod coalesce_loads;
mod coalesce_stores;
mod disjoint_or;
mod huge_aggregate;
mod local_memory;
pub(super) mod spill_pressure;
mod uncoalesced_access;
