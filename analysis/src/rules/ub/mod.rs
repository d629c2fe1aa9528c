//! Undefined behaviour or poison. A message is certain, or says on what it depends.

use super::rules;

rules! {
    abi_attribute
    branch_on_poison
    call_signature
    calling_convention
    constant_overflow
    division_by_zero
    invalid_jump
    lane_out_of_range
    misaligned_access
    null_as_nonnull
    null_dereference
    out_of_bounds
    overlapping_memcpy
    oversized_shift
    readonly_write
    return_from_noreturn
    undef_dereference
    use_after_lifetime
    variadic_call
    write_to_constant
}
