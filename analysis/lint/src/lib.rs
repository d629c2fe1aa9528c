//! The rules, and the driver that checks a file with them and with LLVM's verifier.

pub mod check;
mod diagnostics;
pub mod fix;
mod fix_guard;
mod in_tests;
mod item_checker;
pub mod link;
pub mod llvm_lints;
pub mod llvm_verifier;
mod program;
pub mod rules;

pub use diagnostics::{diagnostics, most_severe_diagnostics};
pub use item_checker::{analyse, analyse_owned};
pub use llvm_lints::{LlvmLints, SkippedRule};
