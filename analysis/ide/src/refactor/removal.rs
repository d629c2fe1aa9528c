//! Removes instructions whose results nothing needs, and blocks that nothing reaches.

use document::edit::deletion;
use document::edit::rename_locals::Spellings;
use document::names::Referent;
use document::{Context, Edit, names};
use ir::{
    Attribute, BlockId, Body, Definition, Instruction, InstructionId, Key, Local, Namespace,
    Opcode, Operand, Table,
};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use syntax::{SyntaxKind, TextRange, TextSize};

use super::Refactoring;

pub(super) const DEAD_CODE: Refactoring = Refactoring {
    title: "Remove dead code",
    is_fix: false,
    applies: |context, body, _| {
        is_removable(context) && !dead_instructions(context, body).is_empty()
    },
    edits: |context, body, _| {
        let dead = dead_instructions(context, body);
        let cuts = dead.iter().map(|&id| deletion::statement(&context.item, body[id].range));
        let removed = dead.iter().filter_map(|&id| body[id].result).map(Local::Value).collect();
        finish(context, body, &removed, |_| cuts.collect())
    },
};

pub(super) const UNREACHABLE_BLOCKS: Refactoring = Refactoring {
    title: "Remove unreachable blocks",
    is_fix: false,
    applies: |context, body, _| is_removable(context) && !dead_blocks(context, body).is_empty(),
    edits: |context, body, _| {
        let dead = dead_blocks(context, body);
        let instructions = dead.iter().flat_map(|&block| body[block].instructions());
        let values = instructions.filter_map(|id| body[id].result).map(Local::Value);
        let removed = values.chain(dead.iter().copied().map(Local::Block)).collect();
        finish(context, body, &removed, |spellings| block_cuts(context, body, &dead, spellings))
    },
};

/// A use-list order counts uses, so none may go.
fn is_removable(context: &Context) -> bool {
    context.item.is_valid() && !context.has_use_list_order()
}

/// Marks from what has an effect, so that a cycle through a `phi` does not keep itself alive.
fn dead_instructions(context: &Context, body: &Body) -> Vec<InstructionId> {
    let mut is_live: Table<InstructionId, bool> =
        body.instructions.iter().map(|instruction| has_effect(context, instruction)).collect();
    let mut pending: Vec<_> = is_live.ids().filter(|&id| is_live[id]).collect();
    while let Some(user) = pending.pop() {
        let mut mark = |operand: &Operand| {
            if let Some(Definition::Instruction(id)) =
                operand.value().map(|value| body[value].definition)
                && !std::mem::replace(&mut is_live[id], true)
            {
                pending.push(id);
            }
        };
        body[user].operands.iter().for_each(|operand| operand.walk(&mut mark));
    }
    is_live.ids().filter(|&id| !is_live[id]).collect()
}

fn has_effect(context: &Context, instruction: &Instruction) -> bool {
    match instruction.opcode {
        Opcode::Call => instruction.result.is_none() || !is_pure_call(context, instruction),
        _ => !instruction.is_pure(),
    }
}

fn is_pure_call(context: &Context, call: &Instruction) -> bool {
    let callee = call.callee().and_then(|callee| context.global(callee)?.function());
    let lists = [call.call().map(|call| &call.attributes), callee.map(|callee| &callee.attributes)];
    let attributes = || lists.into_iter().flatten().flat_map(|list| context.attributes(list));
    let only_reads = |attribute: &Attribute| {
        attribute.memory_effects().is_some_and(|effects| !effects.may_write())
    };
    let has = |name| attributes().any(|attribute| attribute.is(name));
    let has_bundles = call.call().is_some_and(|call| !call.bundles.is_empty());
    !has_bundles && has("nounwind") && has("willreturn") && attributes().any(only_reads)
}

/// None, if one of them has its address taken.
fn dead_blocks(context: &Context, body: &Body) -> Vec<BlockId> {
    let dead: Vec<_> =
        body.blocks.ids().filter(|&block| !body.dominators().is_reachable(block)).collect();
    if dead.is_empty() {
        return dead;
    }
    let mut is_named = false;
    for item in names::block_takers(context.module, context.item).chain([context.item]) {
        let (other, tree) = (Context::new(context.module, item), item.parse());
        let addresses =
            tree.root().descendants().filter(|node| node.kind() == SyntaxKind::BlockAddress);
        let ends: FxHashSet<_> = addresses
            .filter_map(|node| node.child(SyntaxKind::Local))
            .map(|name| name.range() + item.start)
            .collect();
        is_named |= names::of_functions(&other, &tree).any(|name| {
            let is_dead =
                |local| matches!(local, Local::Block(block) if dead.binary_search(&block).is_ok());
            ends.contains(&name.range)
                && name.referent == Referent::Local(context.item.id, name.referent.key())
                && body.find(name.referent.key()).is_some_and(is_dead)
        });
    }
    if is_named { Vec::new() } else { dead }
}

/// The blocks themselves, their entries in `phi`s, and their places in lists of predecessors.
fn block_cuts(
    context: &Context,
    body: &Body,
    dead: &[BlockId],
    spellings: &Spellings,
) -> Vec<Edit> {
    let text = context.source();
    let is_dead = |block: BlockId| dead.binary_search(&block).is_ok();
    let mut cuts: Vec<Edit> = dead
        .iter()
        .map(|&block| Edit::delete(with_blank_line(context, body[block].range)))
        .collect();
    for phi in body.instructions.iter().filter(|instruction| !is_dead(instruction.block)) {
        let goes = |from: &Operand| from.block().is_some_and(is_dead);
        cuts.extend(
            deletion::phi_entries(&context.item, phi, goes).into_iter().map(|(_, cut)| cut),
        );
    }
    for comment in names::comments(text, body) {
        let names = names::listed_predecessors(text, comment).collect_vec();
        let is_gone = |&name: &TextRange| names_block(body, &text[name], is_dead);
        if names.iter().any(is_gone) && !body.block_at(comment.start()).is_some_and(is_dead) {
            let kept = names.iter().filter(|name| !is_gone(name));
            let kept =
                kept.filter_map(|&name| body.find(Key::of_token(Namespace::Local, &text[name])));
            let list = kept.map(|block| spellings.operand(body, block, text)).join(", ");
            cuts.push(Edit::replace(names[0].cover(names[names.len() - 1]), list));
        }
    }
    cuts
}

fn names_block(body: &Body, name: &str, is_wanted: impl Fn(BlockId) -> bool) -> bool {
    matches!(body.find(Key::of_token(Namespace::Local, name)), Some(Local::Block(block)) if is_wanted(block))
}

/// Adds what else must change when `removed` go: implicit numbers, and debug records of them.
fn finish(
    context: &Context,
    body: &Body,
    removed: &FxHashSet<Local>,
    cuts: impl FnOnce(&Spellings) -> Vec<Edit>,
) -> Vec<Edit> {
    let spellings = Spellings::new(body, Default::default(), removed);
    let mut edits = cuts(&spellings);
    let mut forget = |operand: &Operand| {
        if operand.local().is_some_and(|local| removed.contains(&local)) {
            edits.push(Edit::replace(operand.range, "poison"));
        }
    };
    let described = body.records.iter().flat_map(|record| &record.operands);
    let wrapped =
        body.instructions.iter().flat_map(|call| call.arguments()).flat_map(Operand::parts);
    described.chain(wrapped).for_each(|operand| operand.walk(&mut forget));
    edits.iter_mut().for_each(|edit| edit.range += context.item.start);
    edits.extend(spellings.edits(context, body));
    // An edit inside a cut gives way to it.
    edits.sort_by_key(|edit| (edit.range.start(), std::cmp::Reverse(edit.range.end())));
    let mut reached = TextSize::default();
    edits.retain(|edit| {
        let is_clear = edit.range.start() >= reached;
        reached = if is_clear { edit.range.end() } else { reached };
        is_clear
    });
    edits
}

fn with_blank_line(context: &Context, range: TextRange) -> TextRange {
    let range = deletion::statement(&context.item, range).range;
    let above = range.start().checked_sub(1.into());
    let above = above.map(|end| context.item.lines_around(TextRange::empty(end)));
    let is_blank = |line: &TextRange| context.text(*line).trim().is_empty();
    above.filter(is_blank).map_or(range, |line| line.cover(range))
}
