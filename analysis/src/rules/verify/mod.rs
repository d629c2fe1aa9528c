//! Our own verifier: the mistakes that people make, all found in one run.
//!
//! These rules never report what LLVM accepts. They see broken items too, and stay silent about
//! whatever an earlier fault has made unknown.

use super::rules;
use crate::Context;
use crate::ir::{Operation, Term};

rules! {
    syntax_error
    encoding
    nesting_limit
    undefined_name
    redefinition
    numbering
    type_mismatch
    invalid_cast
    invalid_index
    invalid_constant
    return_type
    missing_terminator
    phi
    dominance
    entry_block
}

/// Visits the instructions that were read whole, and every constant expression.
fn for_each_operation<'a>(context: &Context<'a>, mut visit: impl FnMut(&'a Operation)) {
    let item = context.item.item();
    let instructions = item.body().into_iter().flat_map(|body| body.instructions.iter());
    instructions
        .filter(|instruction| !instruction.is_broken)
        .for_each(|instruction| visit(instruction));
    item.entity.walk(&mut |operand| {
        if let Term::Expression(operation) = &operand.term {
            visit(operation);
        }
    });
}
