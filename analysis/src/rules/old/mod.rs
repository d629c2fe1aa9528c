//! Text that an earlier release of LLVM would have written.

use super::rules;

rules! {
    old_syntax
    typed_pointer
}
