//! The `ub`, `suspicious`, `style` and `lit` rules, beyond the cases under `engine/cases`.

mod comments;
mod dumps;
mod editor;
pub(crate) mod fixes;
mod front_end;
mod oracles;
mod safe_fixes;
mod scale;
mod triples;
pub(crate) mod unguarded;
mod warnings;
