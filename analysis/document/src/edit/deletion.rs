//! Edits that take code out of an item. [`super::keep_comments`] saves the comments in their way.

use ir::{Instruction, Operand};
use syntax::ast::{self, AstNode};
use syntax::generated::is_attribute_list;
use syntax::{NodeExt, SyntaxKind, SyntaxToken, TextRange, TextSize};

use crate::{Edit, Item};

/// Deletes `range`, and its lines if no other code is on them, or else the spaces after it.
pub fn statement(item: &Item, range: TextRange) -> Edit {
    let lines = item.own_lines(range).or_else(|| {
        let comment = super::trailing_comment(item, range.end())?;
        item.own_lines(range.cover(comment))
    });
    lines.map_or_else(|| token(item, range), Edit::delete)
}

/// Deletes the item's entity, with the list of attributes that LLVM prints above a function.
pub fn entity(item: &Item) -> Edit {
    let range = statement(item, item.entity_range).range;
    let above = super::leading_comment(item, item.entity_range.start());
    let list = above.filter(|comment| is_attribute_list(comment.text()));
    let line = list.map(|list| item.lines_around(list.text_range()));
    Edit::delete(line.filter(|line| line.end() == range.start()).unwrap_or(range).cover(range))
}

/// Deletes the token or the tokens in `range`, and the spaces after them on their line.
pub fn token(item: &Item, range: TextRange) -> Edit {
    let rest = &item.text()[range.end().into()..];
    let spaces = TextSize::of(rest) - TextSize::of(rest.trim_start_matches([' ', '\t']));
    Edit::delete(TextRange::new(range.start(), range.end() + spaces))
}

/// Deletes the element of a list at `range`, with the comma before it or else the one after it.
pub fn element(item: &Item, range: TextRange) -> Edit {
    let root = item.syntax();
    let comma = |token: Option<SyntaxToken>| {
        token.filter(|token| token.kind() == SyntaxKind::Comma).map(|comma| comma.text_range())
    };
    if let Some(before) = comma(root.code_before(range.start())) {
        return Edit::delete(range.cover(before));
    }
    token(item, range.cover(comma(root.code_after(range.end())).unwrap_or(range)))
}

/// Deletes each entry of `phi` whose block `is_removed`, and returns that block with the edit.
/// At least one entry must stay. An entry takes the comma on the side of one that stays, so any
/// set of the edits can be made.
pub(super) fn phi_entries<'a>(
    item: &Item,
    phi: &'a Instruction,
    is_removed: impl Fn(&Operand) -> bool,
) -> Vec<(&'a Operand, Edit)> {
    let blocks: Vec<&Operand> = phi.incoming().map(|(_, block)| block).collect();
    let first_kept = blocks.iter().position(|block| !is_removed(block));
    let entry = |index: usize| {
        Some(item.node_at::<ast::Incoming>(blocks[index].range)?.syntax().text_range())
    };
    let delete = |index: usize| {
        let range = if first_kept? < index {
            TextRange::new(entry(index - 1)?.end(), entry(index)?.end())
        } else {
            TextRange::new(entry(index)?.start(), entry(index + 1)?.start())
        };
        Some((blocks[index], Edit::delete(range)))
    };
    (0..blocks.len()).filter(|&index| is_removed(blocks[index])).filter_map(delete).collect()
}
