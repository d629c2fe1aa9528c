//! What LLVM's own parser and verifier report.

pub(crate) mod broken_debug_info;
pub(crate) mod llvm_crash;
pub(crate) mod llvm_parser;
pub(crate) mod llvm_verifier;
pub(crate) mod machine_ir;

pub(super) static RULES: [&document::Rule; 5] = [
    &broken_debug_info::RULE,
    &llvm_crash::RULE,
    &llvm_parser::RULE,
    &llvm_verifier::RULE,
    &machine_ir::RULE,
];
