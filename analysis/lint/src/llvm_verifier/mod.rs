//! What LLVM's own parser and verifier find in a document, as diagnostics in the user's text.

mod crash;
mod debug_info;
mod diagnostics;
mod driver;
mod duplicates;
mod machine_ir;
mod messages;
mod one_function;
mod requests;
mod snapshot;
mod translated;

pub use diagnostics::LlvmDiagnostics;
pub use driver::{verify_document, verify_while};
pub use one_function::verify_function;
