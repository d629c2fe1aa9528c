//! Adds the entries that a block's `phi`s lack.

use document::{Context, Edit};
use ir::{BlockId, Body, Instruction, Opcode};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::TextSize;
use syntax::ast::{self, AstNode};

use super::Refactoring;

pub(super) const COMPLETE: Refactoring = Refactoring {
    title: "Add the missing phi entries",
    is_fix: true,
    applies: |_, body, offset| phis(body, offset).any(|phi| !missing(body, phi).is_empty()),
    edits: |context, body, offset| {
        phis(body, offset).filter_map(|phi| complete(context, body, phi)).collect()
    },
};

/// The `phi`s of the block at `offset`. A new edge leaves them all short, so they are fixed together.
fn phis(body: &Body, offset: TextSize) -> impl Iterator<Item = &Instruction> {
    let block = body.block_at(offset).filter(|_| body.has_known_flow);
    let instructions = block.into_iter().flat_map(|block| body[block].instructions());
    instructions.map(|id| &body[id]).filter(|phi| phi.opcode == Opcode::Phi && !phi.is_broken)
}

/// The source block of each edge that has no entry.
fn missing(body: &Body, phi: &Instruction) -> Vec<BlockId> {
    let mut entries = phi.incoming().filter_map(|(_, label)| label.block()).counts();
    let mut take = |block| {
        entries.get_mut(block).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    body.graph().predecessors(phi.block).iter().filter(|block| !take(*block)).copied().collect()
}

/// Appends the missing entries. A second edge from one block must repeat its value. Any other gets
/// `poison`, to be replaced.
fn complete(context: &Context, body: &Body, phi: &Instruction) -> Option<Edit> {
    let values: FxHashMap<_, _> =
        phi.incoming().map(|(value, label)| (label.block(), value.range)).collect();
    let entry = |block: BlockId| {
        let value = values.get(&Some(block)).map_or("poison", |&range| context.text(range));
        format!("[ {value}, {} ]", body[block].name.spelling(context.source()))
    };
    let entries =
        missing(body, phi).into_iter().map(entry).reduce(|list, entry| list + ", " + &entry)?;
    let node = context.item.node_at::<ast::Operation>(phi.range)?;
    let (end, separator) = match node.incoming().last() {
        Some(last) => (last.syntax().text_range().end(), ", "),
        None => (node.written_type()?.syntax().text_range().end(), " "),
    };
    Some(Edit::insert(context.item.start + end, format!("{separator}{entries}")))
}
