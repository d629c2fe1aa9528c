//! Undefined behaviour or poison. A message is certain, or says on what it depends.

mod abi_attribute;
mod branch_on_poison;
mod call_signature;
mod calling_convention;
mod constant_overflow;
mod division_by_zero;
mod double_free;
mod false_promise;
mod invalid_free;
mod invalid_jump;
mod lane_out_of_range;
mod library_prototype;
mod loop_overrun;
mod misaligned_access;
mod null_as_nonnull;
mod null_dereference;
mod out_of_bounds;
mod overlapping_memcpy;
mod oversized_shift;
mod readonly_write;
mod return_from_noreturn;
mod undef_dereference;
mod use_after_free;
mod use_after_lifetime;
mod variadic_call;
mod write_to_constant;
