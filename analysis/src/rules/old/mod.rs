//! Text that an earlier release of LLVM would have read.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
