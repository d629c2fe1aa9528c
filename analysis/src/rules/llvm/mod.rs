//! What LLVM's own parser and verifier report.

use super::rules;

rules! {
    llvm_parser
    llvm_verifier
    llvm_crash
    broken_debug_info
}
