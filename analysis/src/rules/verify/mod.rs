//! What LLVM rejects, found by our own engine.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
