//! Tidiness.

pub(super) mod removal;
mod undef_value;
mod unnamed_value;
mod unreachable_block;
mod unused_declaration;
mod unused_global;
mod unused_value;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &undef_value::RULE,
    &unnamed_value::RULE,
    &unreachable_block::RULE,
    &unused_declaration::RULE,
    &unused_global::RULE,
    &unused_value::RULE,
];
