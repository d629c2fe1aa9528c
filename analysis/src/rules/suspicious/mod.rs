//! Text that LLVM accepts, but that is almost surely a mistake.

mod alloca_outside_entry;
mod c_escape;
mod code_after_terminator;
mod foreign_intrinsic;
mod format_string;
mod layout_mismatch;
mod noalias_argument;
mod printf_format;
mod returned_alloca;
mod sentinel_address;
mod slot_type;
mod tail_call_alloca;
mod truncated_literal;
mod undef_arithmetic;
mod undefined_attribute_group;
mod uninitialized_load;
mod unknown_intrinsic;
mod unnamed_export;
mod unterminated_string;
pub(crate) mod unused_suppression;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &alloca_outside_entry::RULE,
    &c_escape::RULE,
    &code_after_terminator::RULE,
    &foreign_intrinsic::RULE,
    &layout_mismatch::RULE,
    &noalias_argument::RULE,
    &printf_format::RULE,
    &returned_alloca::RULE,
    &sentinel_address::RULE,
    &slot_type::RULE,
    &tail_call_alloca::RULE,
    &truncated_literal::RULE,
    &undef_arithmetic::RULE,
    &undefined_attribute_group::RULE,
    &uninitialized_load::RULE,
    &unknown_intrinsic::RULE,
    &unnamed_export::RULE,
    &unterminated_string::RULE,
    &unused_suppression::RULE,
];
