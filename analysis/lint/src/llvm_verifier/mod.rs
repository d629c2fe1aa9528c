//! What LLVM's own parser and verifier find in a document, as diagnostics in the user's text.

mod crash;
mod debug_info;
mod diagnostics;
mod driver;
mod duplicates;
mod machine_ir;
mod messages;
mod requests;
mod snapshot;
mod translated;

pub use diagnostics::LlvmDiagnostics;
pub use driver::{verify_document, verify_while};
