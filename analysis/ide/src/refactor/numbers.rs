//! Puts a function's numbers in order, or does away with them.

use document::Context;
use document::edit::rename_locals::Spellings;
use ir::{BlockId, Body, Definition, Key, Local, Namespace, Opcode, Term};
use rustc_hash::FxHashMap;

use super::Refactoring;

pub(super) const RENUMBER: Refactoring = Refactoring {
    title: "Renumber values and blocks",
    is_fix: false,
    applies: |context, body, _| {
        is_resolved(context, body) && !Spellings::consecutive(body).is_empty()
    },
    edits: |context, body, _| Spellings::consecutive(body).edits(context, body),
};

pub(super) const NAME_ALL: Refactoring = Refactoring {
    title: "Name all unnamed values and blocks",
    is_fix: false,
    applies: |context, body, _| {
        is_resolved(context, body) && unnamed(context, body).next().is_some()
    },
    edits: |context, body, _| {
        Spellings::new(body, invent_names(context, body), &Default::default()).edits(context, body)
    },
};

/// Whether every number that is used is defined. After renumbering, an undefined one would silently
/// mean something else.
fn is_resolved(context: &Context, body: &Body) -> bool {
    let mut is_resolved = body.has_known_names;
    body.walk(&mut |operand| {
        is_resolved &= !matches!(operand.term, Term::Undefined)
            || Key::of_token(Namespace::Local, context.text(operand.range)).number().is_none();
    });
    is_resolved
}

/// What "Name all" names. In a test the entry block stays unnamed, as its label would be one more line
/// for the checks to match.
pub(crate) fn unnamed(context: &Context, body: &Body) -> impl Iterator<Item = Local> {
    let kept = context.is_lit_test().then_some(Local::Block(BlockId::ENTRY));
    body.locals()
        .filter(move |&local| body.name(local).key.number().is_some() && Some(local) != kept)
}

/// A new name for each unnamed value and block.
fn invent_names(context: &Context, body: &Body) -> FxHashMap<Local, String> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    let name = |local| {
        let stem = stem(body, local);
        let count = counts.entry(stem).or_default();
        loop {
            let name = if *count == 0 { stem.into() } else { format!("{stem}{count}") };
            *count += 1;
            if body.find(Key::named(Namespace::Local, name.as_bytes())).is_none() {
                return (local, name);
            }
        }
    };
    unnamed(context, body).map(name).collect()
}

/// The start of a new name. None ends in a digit, so no two counts make one name.
fn stem(body: &Body, local: Local) -> &'static str {
    match local {
        Local::Block(BlockId::ENTRY) => "entry",
        Local::Block(_) => "bb",
        Local::Value(value) => match body[value].definition {
            Definition::Parameter(_) => "arg",
            Definition::Broken => "value",
            Definition::Instruction(instruction) => match body[instruction].opcode {
                Opcode::GetElementPtr => "gep",
                Opcode::ICmp | Opcode::FCmp => "cmp",
                Opcode::Alloca => "slot",
                opcode => opcode.name(),
            },
        },
    }
}
