//! Text that an earlier release of LLVM would have written.

mod old_syntax;
mod typed_pointer;
