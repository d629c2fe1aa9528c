//! Text that LLVM accepts, but that is almost surely a mistake.

mod format_string;

use super::rules;

rules! {
    alloca_outside_entry
    c_escape
    code_after_terminator
    foreign_intrinsic
    layout_mismatch
    noalias_argument
    printf_format
    returned_alloca
    sentinel_address
    slot_type
    tail_call_alloca
    truncated_literal
    undef_arithmetic
    undefined_attribute_group
    uninitialized_load
    unknown_intrinsic
    unnamed_export
    unterminated_string
    unused_suppression
}
