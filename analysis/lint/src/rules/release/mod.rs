//! Text that another release of LLVM would have written.

mod new_syntax;
mod old_syntax;
mod typed_pointer;
