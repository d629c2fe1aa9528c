//! What LLVM's own parser and verifier report.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
