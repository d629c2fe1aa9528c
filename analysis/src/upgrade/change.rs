//! One old form in an item, and the small edits that upgrades are made of.

use syntax::{TextRange, TextSize};

use crate::{Edit, Item};

pub(crate) struct Change {
    pub range: TextRange,
    /// The same for every use of one form, so that they can be grouped.
    pub message: String,
    /// None where it cannot be upgraded.
    pub edits: Vec<Edit>,
    /// What the edits change besides spelling.
    pub assumption: Option<&'static str>,
}

impl Change {
    pub(super) fn new(
        range: TextRange,
        release: &str,
        what: &str,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self {
            range,
            message: format!("since LLVM {release}, {what}"),
            edits: edits.into_iter().collect(),
            assumption: None,
        }
    }
}

/// Deletes `range` and the spaces after it.
pub(super) fn delete_word(text: &str, range: TextRange) -> Edit {
    let rest = &text[range.end().into()..];
    let spaces = TextSize::of(rest) - TextSize::of(rest.trim_start_matches([' ', '\t']));
    Edit::delete(TextRange::new(range.start(), range.end() + spaces))
}

/// Deletes `range` with the comma before it, or else the one after it.
pub(crate) fn delete_element(text: &str, range: TextRange) -> Edit {
    let before = text[..range.start().into()].trim_end();
    match before.strip_suffix(',') {
        Some(before) => Edit::delete(TextRange::new(TextSize::of(before), range.end())),
        None if text[range.end().into()..].starts_with(',') => {
            delete_word(text, range.cover_offset(range.end() + TextSize::new(1)))
        }
        None => delete_word(text, range),
    }
}

/// Deletes `range`, and its lines if nothing else is on them.
pub(super) fn delete_statement(item: &Item, range: TextRange) -> Edit {
    item.own_lines(range).map_or_else(|| delete_word(item.text(), range), Edit::delete)
}

/// A line break and the indentation of the line that `offset` is on.
pub(super) fn line_break(item: &Item, offset: TextSize) -> String {
    let line = &item.text()[item.lines_around(TextRange::empty(offset))];
    format!("\n{}", &line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
}
