//! The `ub`, `suspicious`, `style` and `lit` rules, beyond the cases under `engine/cases`.

mod editor;
pub(crate) mod fixes;
mod front_end;
mod oracles;
mod scale;
mod triples;
pub(crate) mod unguarded;
