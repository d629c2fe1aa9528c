//! Edits that delete code and keep the module valid.

use document::edit::deletion;
use document::wording::quote;
use document::{Applicability, Context, Edit, Fix};
use ir::{BlockId, Body, Definition, Id, Local, Opcode, Operand, Table};
use itertools::Itertools;
use syntax::generated::is_attribute_list;
use syntax::{TextRange, TextSize};

use super::runtime_symbols;

/// The fix that deletes the item's function or global, which no other item names.
pub fn entity_fix(context: &Context) -> Option<Fix> {
    let name = context.item.name().filter(|_| !context.has_external_block_refs())?;
    let assumption = if runtime_symbols::contains(name) {
        Some("the back end writes no call or reference to it")
    } else {
        context.has_assembly().then_some("no assembly names it")
    };
    let (title, edits) = (format!("Remove {}", quote(name)), [delete_entity(context)]);
    Some(match assumption {
        Some(it) => Fix::new(Applicability::Unsafe, format!("{title}, assuming that {it}"), edits),
        None => Fix::new(Applicability::Safe, title, edits),
    })
}

fn delete_entity(context: &Context) -> Edit {
    let mut edit = deletion::statement(&context.item, context.item.entity_range);
    if let Some(end) = edit.range.start().checked_sub(TextSize::new(1)) {
        let above = context.item.lines_around(TextRange::empty(end));
        if above.end() == edit.range.start() && is_attribute_list(context.text(above)) {
            edit.range = edit.range.cover(above);
        }
    }
    edit
}

/// Deleting a numbered value or block before this place would change what a later number means.
pub fn numbering_horizon(body: &Body) -> TextSize {
    let mut horizon = TextSize::default();
    body.walk(&mut |operand| {
        if let Some(name) =
            operand.local().map(|local| body.name(local)).filter(|n| n.is_implicit())
        {
            horizon = horizon.max(name.range.start());
        }
    });
    horizon
}

/// Blocks that follow each other in the text, and that no path from the entry reaches.
pub struct DeadCode {
    pub blocks: Vec<BlockId>,
    /// It has no label, and simply follows a terminator.
    pub is_stray: bool,
    /// Absent where other code still refers to it.
    pub removal: Option<Vec<Edit>>,
}

pub fn dead_code(context: &Context, body: &Body) -> Vec<DeadCode> {
    if !body.has_known_flow || body.dominators().reverse_postorder().len() == body.blocks.len() {
        return Vec::new();
    }
    let kind =
        |block| (!body.dominators().is_reachable(block)).then(|| is_stray(context, body, block));
    let horizon = numbering_horizon(body);
    let mut owners = Table::filled(body.blocks.len(), None);
    let mut runs = Vec::new();
    for (kind, blocks) in &body.blocks.ids().chunk_by(|&block| kind(block)) {
        let Some(is_stray) = kind else { continue };
        let blocks: Vec<BlockId> = blocks.collect();
        blocks.iter().for_each(|&block| owners[block] = Some(runs.len()));
        let is_free = !context.has_external_block_refs() && body[blocks[0]].range.start() > horizon;
        let edits =
            || blocks.iter().flat_map(|&block| delete_block(context, body, block)).collect();
        runs.push(DeadCode { removal: is_free.then(edits), blocks, is_stray });
    }
    follow_uses(context, body, &owners, &mut runs);
    runs
}

fn is_stray(context: &Context, body: &Body, block: BlockId) -> bool {
    let above = context.text(TextRange::up_to(body[block].range.start())).trim_end();
    // Before LLVM 9, a numbered block was printed with a comment in place of its label.
    let has_old_label =
        || above.rsplit(syntax::lines::BREAKS).next().is_some_and(|it| it.starts_with("; <label>"));
    // Whoever writes `unreachable` does not expect the rest to run.
    let previous = body.terminator(BlockId::new(block.index() - 1));
    body[block].name.is_implicit()
        && previous.is_none_or(|terminator| terminator.opcode != Opcode::Unreachable)
        && !has_old_label()
}

fn delete_block(context: &Context, body: &Body, id: BlockId) -> Vec<Edit> {
    let block = &body[id];
    let first = body.records.partition_point(|record| record.range.start() < block.range.start());
    let records = body.records[first..].iter().map(|record| record.range);
    let records = records.take_while(|&record| block.range.contains_range(record));
    let label = Some(block.name.range).filter(|label| !label.is_empty());
    let instructions = block.instructions().map(|instruction| body[instruction].range);
    label
        .into_iter()
        .chain(instructions)
        .chain(records)
        .map(|range| deletion::statement(&context.item, range))
        .collect()
}

/// Adds the `phi` entries that go with each run, and keeps the runs that other code needs.
fn follow_uses(
    context: &Context,
    body: &Body,
    owners: &Table<BlockId, Option<usize>>,
    runs: &mut [DeadCode],
) {
    let owner = |operand: &Operand| match operand.local()? {
        Local::Block(block) => owners[block],
        Local::Value(value) => match body[value].definition {
            Definition::Instruction(id) => owners[body[id].block],
            _ => None,
        },
    };
    let mut needed = Vec::new();
    let mut note = |operand: &Operand, user: Option<usize>| {
        operand.walk(&mut |part| needed.extend(owner(part).filter(|&run| Some(run) != user)));
    };
    for instruction in body.instructions.iter() {
        let user = owners[instruction.block];
        if user.is_some() || instruction.incoming().next().is_none() {
            instruction.operands.iter().for_each(|operand| note(operand, user));
            continue;
        }
        instruction.incoming().for_each(|(value, from)| note(value, owner(from)));
        let is_dead = |from: &Operand| owner(from).is_some();
        for (from, edit) in deletion::phi_entries(&context.item, instruction, is_dead) {
            if let Some(edits) = owner(from).and_then(|run| runs[run].removal.as_mut()) {
                edits.push(edit);
            }
        }
    }
    for record in &body.records {
        let user = body.block_at(record.range.start()).and_then(|block| owners[block]);
        record.operands.iter().for_each(|operand| note(operand, user));
    }
    needed.into_iter().for_each(|run| runs[run].removal = None);
}
