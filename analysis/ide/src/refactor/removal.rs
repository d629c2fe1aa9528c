//! Removes instructions whose results nothing needs, and blocks that nothing reaches.

use document::edit::dead_code;
use document::names::Referent;
use document::{Context, Edit, names};
use ir::{
    Attribute, BlockId, Body, Definition, Instruction, InstructionId, Local, Opcode, Operand, Table,
};
use syntax::{NodeExt, TextRange, TextSize, lines};

use super::Refactoring;

pub(super) const DEAD_CODE: Refactoring = Refactoring {
    title: "Remove dead code",
    is_fix: false,
    applies: |context, body, _| {
        is_removable(context) && !dead_instructions(context, body).is_empty()
    },
    edits: |context, body, _| {
        let dead = dead_instructions(context, body);
        let removed = dead.iter().filter_map(|&id| body[id].result).map(Local::Value).collect();
        let deletions = dead_code::delete_instructions(&context.item, body, dead);
        dead_code::repair(context, body, &removed, deletions)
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
        let mut deletions = dead_code::delete_blocks(&context.item, body, &[&dead]).concat();
        deletions.extend(dead.iter().flat_map(|&block| blank_lines(context, body[block].range)));
        dead_code::repair(context, body, &removed, deletions)
    },
};

/// Whether any code may be removed. A use-list order counts uses, so then none may.
fn is_removable(context: &Context) -> bool {
    context.item.is_valid() && !context.has_use_list_order()
}

/// The instructions that no effect depends on. A cycle through a `phi` does not keep itself alive.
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

/// The unreachable blocks, or none if one of them has its address taken.
fn dead_blocks(context: &Context, body: &Body) -> Vec<BlockId> {
    let dead: Vec<_> =
        body.blocks.ids().filter(|&block| !body.dominators().is_reachable(block)).collect();
    if dead.is_empty() {
        return dead;
    }
    let is_dead =
        |local| matches!(local, Local::Block(block) if dead.binary_search(&block).is_ok());
    let mut users = names::block_address_users(context.module, context.item).chain([context.item]);
    let is_addressed = users.any(|item| {
        let user = Context::new(context.module, item);
        let tokens = item.syntax().descendant_tokens();
        let blocks = tokens.filter(|token| names::addressed_function(token).is_some());
        blocks.filter_map(|block| names::local_name(&user, &block)).any(|name| {
            name.referent == Referent::Local(context.item.id, name.referent.key())
                && body.find(name.referent.key()).is_some_and(is_dead)
        })
    });
    if is_addressed { Vec::new() } else { dead }
}

/// Deletes the blank lines inside a block, and the one that parts it from the block above.
fn blank_lines(context: &Context, block: TextRange) -> impl Iterator<Item = Edit> {
    let own = context.item.lines_around(block);
    let above = own.start().checked_sub(1.into()).unwrap_or_default();
    let range = context.item.lines_around(TextRange::new(above, block.end()));
    let mut end = range.start();
    lines::with_ends(context.text(range)).filter_map(move |line| {
        let range = TextRange::at(end, TextSize::of(line));
        end = range.end();
        line.trim().is_empty().then(|| Edit::delete(range))
    })
}
