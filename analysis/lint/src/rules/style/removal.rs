//! What the rules about unused code may delete, so that the module stays valid.

use document::edit::{ImplicitNumbers, dead_code, deletion, leading_comment};
use document::wording::quote;
use document::{Applicability, Context, Edit, Fix};
use ir::{BlockId, Body, Id, Local, Opcode, Operand, Table};
use itertools::{Itertools, izip};
use syntax::generated::old_label_number;

use super::runtime_symbols;

/// The fix that deletes the item's function or global, which no other item names.
pub fn entity_fix(context: &Context) -> Option<Fix> {
    let name = context.item.name().filter(|_| !context.has_external_block_refs())?;
    let assumption = if runtime_symbols::contains(name) {
        Some("the back end writes no call or reference to it")
    } else {
        context.has_assembly().then_some("no assembly names it")
    };
    let (title, edits) = (format!("Remove {}", quote(name)), [deletion::entity(&context.item)]);
    Some(match assumption {
        Some(it) => Fix::new(Applicability::Unsafe, format!("{title}, assuming that {it}"), edits),
        None => Fix::new(Applicability::Safe, title, edits),
    })
}

/// Blocks that follow each other in the text, and that no path from the entry reaches.
pub struct DeadCode {
    pub blocks: Vec<BlockId>,
    /// Whether the code has no label, and simply follows a terminator.
    pub is_stray: bool,
    /// The edits that delete the blocks, unless other code still depends on them.
    pub removal: Option<Vec<Edit>>,
}

pub fn dead_code(context: &Context, body: &Body) -> Vec<DeadCode> {
    if !body.has_known_flow || body.dominators().reverse_postorder().len() == body.blocks.len() {
        return Vec::new();
    }
    let kind =
        |block| (!body.dominators().is_reachable(block)).then(|| is_stray(context, body, block));
    let mut runs = Vec::new();
    for (kind, blocks) in &body.blocks.ids().chunk_by(|&block| kind(block)) {
        runs.extend(kind.map(|is_stray| (blocks.collect_vec(), is_stray)));
    }
    let groups = runs.iter().map(|(blocks, _)| &blocks[..]).collect_vec();
    let deletions = dead_code::delete_blocks(&context.item, body, &groups);
    let (numbers, is_used) = (ImplicitNumbers::used(body), used_from_outside(body, &groups));
    let run = |((blocks, is_stray), edits, is_used): ((Vec<BlockId>, bool), _, bool)| {
        let is_removable = !is_used
            && !context.has_external_block_refs()
            && numbers.allow_deleting_from(body[blocks[0]].range.start());
        DeadCode { blocks, is_stray, removal: is_removable.then_some(edits) }
    };
    izip!(runs, deletions, is_used).map(run).collect()
}

fn is_stray(context: &Context, body: &Body, block: BlockId) -> bool {
    let has_old_label = || {
        let above = leading_comment(&context.item, body[block].range.start());
        above.is_some_and(|comment| old_label_number(comment.text()).is_some())
    };
    // Whoever writes `unreachable` does not expect the rest to run.
    let previous = body.terminator(BlockId::new(block.index() - 1));
    body[block].name.is_implicit()
        && previous.is_none_or(|terminator| terminator.opcode != Opcode::Unreachable)
        && !has_old_label()
}

/// For each group of dead blocks, whether code that would stay names one of its blocks or values.
fn used_from_outside(body: &Body, groups: &[&[BlockId]]) -> Vec<bool> {
    let mut group_of = Table::filled(body.blocks.len(), None);
    for (group, blocks) in groups.iter().enumerate() {
        blocks.iter().for_each(|&block| group_of[block] = Some(group));
    }
    let owner = |operand: &Operand| match operand.local()? {
        Local::Block(block) => group_of[block],
        Local::Value(_) => group_of[body.defining(operand)?.block],
    };
    let mut is_used = vec![false; groups.len()];
    let mut note = |operand: &Operand, user: Option<usize>| {
        operand.walk(&mut |part| {
            if let Some(group) = owner(part).filter(|&group| Some(group) != user) {
                is_used[group] = true;
            }
        });
    };
    for instruction in body.instructions.iter() {
        let user = group_of[instruction.block];
        if user.is_none() && instruction.opcode == Opcode::Phi {
            // An entry is deleted along with its block.
            instruction.incoming().for_each(|(value, from)| note(value, owner(from)));
        } else {
            instruction.operands.iter().for_each(|operand| note(operand, user));
        }
    }
    for record in &body.records {
        let user = body.block_at(record.range.start()).and_then(|block| group_of[block]);
        record.operands.iter().for_each(|operand| note(operand, user));
    }
    is_used
}
