//! Certain undefined behaviour or poison.

mod abi_attribute;
mod branch_on_poison;
mod call_signature;
mod calling_convention;
mod constant_overflow;
mod division_by_zero;
mod invalid_jump;
mod lane_out_of_range;
mod misaligned_access;
mod null_as_nonnull;
mod null_dereference;
mod out_of_bounds;
mod overlapping_memcpy;
mod oversized_shift;
mod readonly_write;
mod return_from_noreturn;
mod undef_dereference;
mod use_after_lifetime;
mod variadic_call;
mod write_to_constant;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &abi_attribute::RULE,
    &branch_on_poison::RULE,
    &call_signature::RULE,
    &calling_convention::RULE,
    &constant_overflow::RULE,
    &division_by_zero::RULE,
    &invalid_jump::RULE,
    &lane_out_of_range::RULE,
    &misaligned_access::RULE,
    &null_as_nonnull::RULE,
    &null_dereference::RULE,
    &out_of_bounds::RULE,
    &overlapping_memcpy::RULE,
    &oversized_shift::RULE,
    &readonly_write::RULE,
    &return_from_noreturn::RULE,
    &undef_dereference::RULE,
    &use_after_lifetime::RULE,
    &variadic_call::RULE,
    &write_to_constant::RULE,
];
