//! What LLVM's own parser and verifier report.

pub(crate) mod broken_debug_info;
pub(crate) mod llvm_crash;
pub(crate) mod llvm_parser;
pub(crate) mod llvm_verifier;

use super::Rule;

pub(super) const RULES: &[&Rule] =
    &[&llvm_parser::RULE, &llvm_verifier::RULE, &llvm_crash::RULE, &broken_debug_info::RULE];
