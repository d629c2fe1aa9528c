//! Deletes dead instructions and blocks. The caller decides which are dead.
//!
//! A deletion can shift implicit numbers. A rule's fix asks [`super::ImplicitNumbers`] first, and a
//! refactoring passes its edits to [`repair`].

use std::cmp::Reverse;

use ir::{BlockId, Body, InstructionId, Key, Local, Namespace, Operand, Table};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use syntax::{SyntaxToken, TextRange, generated};

use super::deletion;
use super::rename_locals::Spellings;
use crate::{Context, Edit, Item};

pub fn delete_instructions(
    item: &Item,
    body: &Body,
    dead: impl IntoIterator<Item = InstructionId>,
) -> Vec<Edit> {
    dead.into_iter().map(|id| deletion::statement(item, body[id].range)).collect()
}

/// For each group of dead blocks, the edits that delete the blocks and their entries in the `phi`s
/// of live blocks. The edits of any set of groups can be made together.
pub fn delete_blocks(item: &Item, body: &Body, groups: &[&[BlockId]]) -> Vec<Vec<Edit>> {
    let mut group_of = Table::filled(body.blocks.len(), None);
    let mut edits = vec![Vec::new(); groups.len()];
    for (group, blocks) in groups.iter().enumerate() {
        for &block in *blocks {
            group_of[block] = Some(group);
            let statements = statements(body, block);
            edits[group].extend(statements.map(|range| deletion::statement(item, range)));
        }
    }
    let group = |label: &Operand| group_of[label.block()?];
    for phi in body.instructions.iter().filter(|it| group_of[it.block].is_none()) {
        for (label, edit) in deletion::phi_entries(item, phi, |label| group(label).is_some()) {
            edits[group(label).expect("only dead blocks lose their entries")].push(edit);
        }
    }
    edits
}

/// The ranges of a block's label, instructions and debug records.
fn statements(body: &Body, id: BlockId) -> impl Iterator<Item = TextRange> {
    let block = &body[id];
    let first = body.records.partition_point(|record| record.range.start() < block.range.start());
    let records = body.records[first..].iter().map(|record| record.range);
    let records = records.take_while(|&record| block.range.contains_range(record));
    let label = Some(block.name.range).filter(|label| !label.is_empty());
    let instructions = block.instructions().map(|instruction| body[instruction].range);
    label.into_iter().chain(instructions).chain(records)
}

/// Adds to `deletions` what else must change when they take `removed` away: implicit numbers,
/// debug records and lists of predecessors. Other items may change, so the result's ranges count
/// from the start of the document.
pub fn repair(
    context: &Context,
    body: &Body,
    removed: &FxHashSet<Local>,
    deletions: Vec<Edit>,
) -> Vec<Edit> {
    let spellings = Spellings::new(body, Default::default(), removed);
    let comments = context.item.comments_in(body.range);
    let lists = comments.filter_map(|it| shorten_list(context, body, &it, removed, &spellings));
    let own = deletions.into_iter().chain(lists).chain(poison_debug_uses(body, removed));
    let mut edits = own.map(|edit| edit.moved(context.item.start)).collect_vec();
    edits.extend(spellings.edits(context, body));
    // An edit inside a larger one gives way to it.
    edits.sort_by_key(|edit| (edit.range.start(), Reverse(edit.range.end())));
    Edit::compatible(edits, |edit| [edit.range])
}

fn poison_debug_uses(body: &Body, removed: &FxHashSet<Local>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut poison = |operand: &Operand| {
        if operand.local().is_some_and(|local| removed.contains(&local)) {
            edits.push(Edit::replace(operand.range, "poison"));
        }
    };
    let described = body.records.iter().flat_map(|record| &record.operands);
    let wrapped =
        body.instructions.iter().flat_map(|call| call.arguments()).flat_map(Operand::parts);
    described.chain(wrapped).for_each(|operand| operand.walk(&mut poison));
    edits
}

/// Takes the removed blocks out of a live block's `; preds =` comment.
fn shorten_list(
    context: &Context,
    body: &Body,
    comment: &SyntaxToken,
    removed: &FxHashSet<Local>,
    spellings: &Spellings,
) -> Option<Edit> {
    let (text, start) = (comment.text(), comment.text_range().start());
    let names = generated::listed_predecessors(text).collect_vec();
    let listed =
        names.iter().filter_map(|&name| body.find(Key::of_token(Namespace::Local, &text[name])));
    let is_removed = |local: &Local| matches!(local, Local::Block(_)) && removed.contains(local);
    let is_live = body.block_at(start).is_none_or(|block| !is_removed(&Local::Block(block)));
    let (gone, kept): (Vec<_>, Vec<_>) = listed.partition(is_removed);
    let mut kept = kept.into_iter().map(|block| spellings.operand(body, block, context.source()));
    let range = names.first()?.cover(*names.last()?) + start;
    (is_live && !gone.is_empty()).then(|| Edit::replace(range, kept.join(", ")))
}
