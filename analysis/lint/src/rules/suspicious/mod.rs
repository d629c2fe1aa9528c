//! Text that LLVM accepts, but that is almost surely a mistake.

mod format_string;

mod alloca_outside_entry;
mod c_escape;
mod code_after_terminator;
mod escaping_alloca;
mod foreign_intrinsic;
mod layout_mismatch;
mod missing_convergent;
mod missing_return;
mod noalias_argument;
mod printf_format;
mod returned_alloca;
mod sentinel_address;
mod slot_type;
mod tail_call_alloca;
mod truncated_literal;
mod undef_arithmetic;
mod undefined_attribute_group;
mod uninitialized_field;
mod uninitialized_load;
mod unknown_clobber;
mod unknown_intrinsic;
mod unnamed_export;
mod unterminated_string;
pub(crate) mod unused_suppression;
