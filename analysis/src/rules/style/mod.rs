//! Tidiness.

pub(super) mod removal;
mod runtime_symbols;

use super::rules;

rules! {
    undef_value
    unnamed_value
    unreachable_block
    unused_declaration
    unused_global
    unused_value
}
