//! Edits that take code out of an item.

use syntax::{TextRange, TextSize};

use crate::ir::{Instruction, Operand};
use crate::{Edit, Item};

/// Deletes `range`, and its lines too if nothing else stands on them. Its author's comment stays.
pub fn code(item: &Item, range: TextRange) -> Edit {
    with_line(item, range, syntax::format::lists_predecessors)
}

/// As [`code`], but a comment after it goes too.
pub fn commented_code(item: &Item, range: TextRange) -> Edit {
    with_line(item, range, |rest| rest.starts_with(';'))
}

fn with_line(item: &Item, range: TextRange, goes_too: fn(&str) -> bool) -> Edit {
    let rest = &item.text()[TextRange::new(range.end(), item.lines_around(range).end())];
    let more = if goes_too(rest.trim_start()) { rest.trim_end() } else { "" };
    let whole = range.cover_offset(range.end() + TextSize::of(more));
    Edit::delete(item.own_lines(whole).unwrap_or(range))
}

/// Deletes `range` and the spaces after it.
pub fn word(text: &str, range: TextRange) -> Edit {
    let rest = &text[range.end().into()..];
    let spaces = TextSize::of(rest) - TextSize::of(rest.trim_start_matches([' ', '\t']));
    Edit::delete(TextRange::new(range.start(), range.end() + spaces))
}

/// Deletes `range` with the comma before it, or else the one after it.
pub fn element(text: &str, range: TextRange) -> Edit {
    let before = text[..range.start().into()].trim_end();
    match before.strip_suffix(',') {
        Some(before) => Edit::delete(TextRange::new(TextSize::of(before), range.end())),
        None if text[range.end().into()..].starts_with(',') => {
            word(text, range.cover_offset(range.end() + TextSize::new(1)))
        }
        None => word(text, range),
    }
}

/// Deletes `range`, and its lines if nothing else is on them, or else the spaces after it.
pub fn statement(item: &Item, range: TextRange) -> Edit {
    item.own_lines(range).map_or_else(|| word(item.text(), range), Edit::delete)
}

/// Deletes each entry of `phi` whose block `goes`, and tells that block. At least one must stay.
/// An entry takes the comma on the side of one that stays, so any set of the edits can be made.
pub fn phi_entries<'a>(
    item: &Item,
    phi: &'a Instruction,
    goes: impl Fn(&Operand) -> bool,
) -> Vec<(&'a Operand, Edit)> {
    let text = item.text();
    let open = |entry: usize| text[..phi.operands.get(2 * entry)?.range.start().into()].rfind('[');
    let close = |entry: usize| {
        let end = usize::from(phi.operands.get(2 * entry + 1)?.range.end());
        Some(end + text[end..].find(']')? + 1)
    };
    let blocks = phi.incoming().map(|(_, block)| block);
    let first_kept = blocks.clone().position(|block| !goes(block));
    let cut = |(index, block): (usize, &'a Operand)| {
        let (start, end) = match first_kept? < index {
            true => (close(index - 1)?, close(index)?),
            false => (open(index)?, open(index + 1)?),
        };
        Some((block, Edit::delete(TextRange::new(start.try_into().ok()?, end.try_into().ok()?))))
    };
    blocks.enumerate().filter(|(_, block)| goes(block)).filter_map(cut).collect()
}
