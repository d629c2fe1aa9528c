//! Costs that LLVM confirms.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
