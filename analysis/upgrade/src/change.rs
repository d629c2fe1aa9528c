//! One old form in an item, and the small edits that upgrades are made of.

use document::{Edit, Item};
use syntax::{TextRange, TextSize};

pub struct Change {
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

/// A line break and the indentation of the line that `offset` is on.
pub(super) fn line_break(item: &Item, offset: TextSize) -> String {
    let line = &item.text()[item.lines_around(TextRange::empty(offset))];
    format!("\n{}", &line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
}
