//! Edits that take code out of an item. [`super::keep_comments`] saves the comments in their way.

use ir::{Instruction, Operand};
use syntax::{TextRange, TextSize};

use crate::{Edit, Item};

/// Deletes `range`, and its lines if no other code is on them, or else the spaces after it.
pub fn statement(item: &Item, range: TextRange) -> Edit {
    let spaced = word(item.text(), range);
    let whole = item.comment_at(spaced.range.end()).map_or(range, |comment| range.cover(comment));
    item.own_lines(whole).map_or(spaced, Edit::delete)
}

/// Deletes `range` and the spaces after it.
pub fn word(text: &str, range: TextRange) -> Edit {
    let rest = &text[range.end().into()..];
    let spaces = TextSize::of(rest) - TextSize::of(rest.trim_start_matches([' ', '\t']));
    Edit::delete(TextRange::new(range.start(), range.end() + spaces))
}

/// Deletes `range` with the comma before it, or else the one after it.
pub fn element(item: &Item, range: TextRange) -> Edit {
    match (before(item, range.start(), ','), after(item, range.end(), ',')) {
        (Some(comma), _) => Edit::delete(range.cover_offset(comma)),
        (_, comma) => word(item.text(), range.cover_offset(comma.unwrap_or(range.end()))),
    }
}

/// The start of the token before `offset`, if that token is `symbol`.
fn before(item: &Item, offset: TextSize, symbol: char) -> Option<TextSize> {
    item.text()[..item.previous_token_end(offset).into()].strip_suffix(symbol).map(TextSize::of)
}

/// The end of the token after `offset`, if that token is `symbol`.
fn after(item: &Item, offset: TextSize, symbol: char) -> Option<TextSize> {
    let start = item.next_token_start(offset);
    item.text()[start.into()..].starts_with(symbol).then(|| start + TextSize::of(symbol))
}

/// Deletes each entry of `phi` whose block `goes`, and tells that block. At least one must stay.
/// An entry takes the comma on the side of one that stays, so any set of the edits can be made.
pub fn phi_entries<'a>(
    item: &Item,
    phi: &'a Instruction,
    goes: impl Fn(&Operand) -> bool,
) -> Vec<(&'a Operand, Edit)> {
    let open = |entry: usize| before(item, phi.operands.get(2 * entry)?.range.start(), '[');
    let close = |entry: usize| after(item, phi.operands.get(2 * entry + 1)?.range.end(), ']');
    let blocks = phi.incoming().map(|(_, block)| block);
    let first_kept = blocks.clone().position(|block| !goes(block));
    let cut = |(index, block): (usize, &'a Operand)| {
        let (start, end) = match first_kept? < index {
            true => (close(index - 1)?, close(index)?),
            false => (open(index)?, open(index + 1)?),
        };
        Some((block, Edit::delete(TextRange::new(start, end))))
    };
    blocks.enumerate().filter(|(_, block)| goes(block)).filter_map(cut).collect()
}
