//! Text that LLVM accepts, but that is almost surely a mistake.

pub(crate) mod unused_suppression;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&unused_suppression::RULE];
