//! Edits to the flags of an instruction.

use ir::Flag;
use syntax::ast;

use crate::Edit;

/// Writes `flags` after the opcode, or after a `nuw`, which LLVM prints before `nsw`.
pub fn insert_flags(operation: &ast::Operation, flags: &str) -> Option<Edit> {
    let previous = operation.flag_tokens(Flag::Nuw).next().or_else(|| operation.opcode_token())?;
    Some(Edit::insert(previous.text_range().end(), format!(" {flags}")))
}
