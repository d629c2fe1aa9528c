//! `llvm.coro.end` lost its result in LLVM 22, which does not upgrade it by itself.

use document::{Context, Edit, Module};
use ir::{Body, Id, Instruction, InstructionId, Key, Namespace, Operand, Type, ValueId};
use syntax::ast::{self, AstNode};
use syntax::{Release, TextRange};

use crate::change::{Change, free_name, line_break};
use crate::step::Step;

const END: &str = "llvm.coro.end";

/// Whether the module declares the intrinsic with its result.
pub(super) fn has_old_end(module: &Module) -> bool {
    let declaration = module.lookup(key()).and_then(|it| it.item().function());
    declaration.is_some_and(|it| it.signature.result == Type::Integer(1))
}

/// The uses that LLVM 22 rejects. Without the token, it does read a call whose result has no name.
pub(super) fn changes(context: &Context) -> Vec<Change> {
    let Some(function) = context.item.function().filter(|_| has_old_end(context.module)) else {
        return Vec::new();
    };
    let has_token = context.item.key() == Some(key()) && function.signature.parameters.len() == 3;
    let declaration = context.item.definition.filter(|_| has_token).map(|it| it.range);
    let named = function.body.iter().flat_map(|body| {
        let is_named = |value: ValueId| body[value].name.key.number().is_none();
        let calls = body.instructions.iter().filter(|it| is_end(it) && it.arguments().len() == 2);
        calls.filter(move |it| it.result.is_some_and(is_named)).map(|it| it.opcode_range)
    });
    let what = "`llvm.coro.end` has no result; `irlens upgrade` rewrites its calls";
    declaration.into_iter().chain(named).map(|range| Change::new(range, "22", what, [])).collect()
}

pub(super) fn drop_result_of_end(module: &Module, to: Release) -> Step {
    if to < Release::VOID_COROUTINE_END || !has_old_end(module) {
        return Step::default();
    }
    Step::of(module, |context| match context.item.item().body() {
        Some(body) => {
            body.instructions.ids().filter_map(|id| call(context, body, id)).flatten().collect()
        }
        None => declaration(context).unwrap_or_default(),
    })
}

fn key() -> Key {
    Key::named(Namespace::Global, END.as_bytes())
}

fn is_end(call: &Instruction) -> bool {
    !call.is_broken && call.callee().and_then(Operand::global) == Some(key())
}

fn declaration(context: &Context) -> Option<Vec<Edit>> {
    context.item.key().filter(|&it| it == key())?;
    let function: ast::Function = context.item.node_at(context.item.entity_range)?;
    let parameters = Vec::from_iter(function.parameters().map(|it| it.syntax().text_range()));
    let result = Edit::replace(function.result_type()?.syntax().text_range(), "void");
    Some([result].into_iter().chain(third(&parameters, ", token")).collect())
}

/// The old result said whether the code runs in a resumed part, which is any but the ramp.
fn call(context: &Context, body: &Body, id: InstructionId) -> Option<Vec<Edit>> {
    let call = Some(&body[id]).filter(|it| is_end(it))?;
    let node: ast::Operation = context.item.node_at(call.range)?;
    let arguments = node.argument_list()?.arguments().map(|it| it.syntax().text_range());
    let start = call.range.start();
    let assignment = TextRange::new(start, call.opcode_range.start());
    let ramp = free_name(context, &format!("ramp.{}", id.index()), &mut 0);
    let (name, line_break) = (context.text(assignment), line_break(&context.item, start));
    let result = format!(
        "{line_break}{ramp} = call i1 @llvm.coro.is_in_ramp(){line_break}{name}xor i1 {ramp}, true"
    );
    let mut edits = vec![
        Edit::delete(assignment),
        Edit::replace(node.written_type()?.syntax().text_range(), "void"),
    ];
    edits.extend(third(&Vec::from_iter(arguments), ", token none"));
    edits.push(Edit::insert(call.range.end(), result));
    Some(edits)
}

/// Adds the token that came with LLVM 18.
fn third(entries: &[TextRange], text: &str) -> Option<Edit> {
    let [_, second] = entries else { return None };
    Some(Edit::insert(second.end(), text))
}
