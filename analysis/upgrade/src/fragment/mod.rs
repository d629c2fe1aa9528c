//! Completes a pasted fragment: declares what it lacks, judging by how each name is used.

mod callee;
mod metadata;
mod missing_names;
mod structs;

pub use callee::callee_declaration;
pub use missing_names::{declare_missing, is_missing};
