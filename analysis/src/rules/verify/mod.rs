//! Our own verifier: the mistakes that people make, all found in one run.
//!
//! These rules never report what LLVM accepts. They see broken items too, and stay silent about
//! whatever an earlier fault has made unknown.

mod dominance;
pub(crate) mod encoding;
mod entry_block;
mod invalid_cast;
mod invalid_constant;
mod invalid_index;
mod missing_terminator;
mod nesting_limit;
mod numbering;
mod phi;
mod redefinition;
mod return_type;
mod syntax_error;
mod type_mismatch;
pub(crate) mod undefined_name;

use super::Rule;
use crate::Context;
use crate::ir::{Operation, Term};

pub(crate) const RULES: &[&Rule] = &[
    &syntax_error::RULE,
    &encoding::RULE,
    &nesting_limit::RULE,
    &undefined_name::RULE,
    &redefinition::RULE,
    &numbering::RULE,
    &type_mismatch::RULE,
    &invalid_cast::RULE,
    &invalid_index::RULE,
    &invalid_constant::RULE,
    &return_type::RULE,
    &missing_terminator::RULE,
    &phi::RULE,
    &dominance::RULE,
    &entry_block::RULE,
];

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
