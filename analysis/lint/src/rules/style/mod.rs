//! Tidiness.

pub(super) mod removal;
mod runtime_symbols;

mod undef_value;
mod unnamed_value;
mod unreachable_block;
mod unused_declaration;
mod unused_global;
mod unused_value;
