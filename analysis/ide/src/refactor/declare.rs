//! Declares a function that is called and that the module lacks.

use document::{Context, Edit};
use ir::{Body, Instruction};
use syntax::TextSize;
use upgrade::fragment;

use super::Refactoring;

pub(super) const CALLEE: Refactoring = Refactoring {
    title: "Declare the called function",
    is_fix: true,
    applies: |context, body, offset| unknown_call(context, body, offset).is_some(),
    edits: |context, body, offset| declare(context, body, offset).into_iter().collect(),
};

/// The call at `offset`, if its callee lacks a declaration. Intrinsics need none, and a snapshot of
/// one function has none.
fn unknown_call<'a>(
    context: &Context,
    body: &'a Body,
    offset: TextSize,
) -> Option<&'a Instruction> {
    let call = &body[body.instruction_at(offset)?];
    let callee = call.callee()?;
    let is_unknown = context.module.definer(callee.global()?).is_none()
        && syntax::literal::intrinsic(context.text(callee.range)).is_none();
    (is_unknown && !call.is_broken && !context.module.is_partial()).then_some(call)
}

/// Puts the declaration after the caller, where LLVM would print it.
fn declare(context: &Context, body: &Body, offset: TextSize) -> Option<Edit> {
    let call = context.item.node_at(unknown_call(context, body, offset)?.opcode_range)?;
    let declaration = fragment::callee_declaration(&call)?;
    let gap = if context.source().ends_with(syntax::lines::BREAKS) { "\n" } else { "\n\n" };
    Some(Edit::insert(context.item.range().end(), format!("{gap}{declaration}\n")))
}
