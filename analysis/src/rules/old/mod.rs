//! Text that an earlier release of LLVM would have written.

mod old_syntax;
mod typed_pointer;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&old_syntax::RULE, &typed_pointer::RULE];
