//! The `ub`, `suspicious`, `style` and `lit` rules, beyond the cases under `engine/cases`.

mod editor;
mod fixes;
mod front_end;
mod oracles;
mod scale;
