//! A text that was rewritten for another release, and the way back to the original.

use document::Edit;
use syntax::{TextRange, TextSize};

use crate::Losses;

pub struct Translation {
    pub bytes: Vec<u8>,
    /// The changes to old forms that were more than a change of spelling.
    pub notices: Vec<&'static str>,
    pub losses: Losses,
    /// For each round, the range of each edit before and after it, in order.
    rounds: Vec<Vec<(TextRange, TextRange)>>,
}

impl Translation {
    pub fn unchanged(bytes: &[u8]) -> Self {
        Self {
            bytes: bytes.into(),
            notices: Vec::new(),
            losses: Losses::default(),
            rounds: Vec::new(),
        }
    }

    pub fn is_changed(&self) -> bool {
        !self.rounds.is_empty()
    }

    /// Makes one round of disjoint edits.
    pub(crate) fn apply(&mut self, edits: Vec<Edit>) {
        let mut edits = Edit::with_line_ends_of(&self.bytes, &edits);
        edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
        let (mut old_end, mut new_end) = (TextSize::default(), TextSize::default());
        let ranges = edits.iter().map(|Edit { range, content }| {
            let new = TextRange::at(new_end + (range.start() - old_end), TextSize::of(content));
            (old_end, new_end) = (range.end(), new.end());
            (*range, new)
        });
        self.rounds.push(ranges.collect());
        self.bytes = Edit::apply(&self.bytes, &edits);
    }

    /// The original's offset for one in [`Self::bytes`]. New text leads to the start of the old.
    pub fn original_offset(&self, offset: TextSize) -> TextSize {
        self.rounds.iter().rev().fold(offset, |offset, edits| {
            match edits[..edits.partition_point(|(_, new)| new.start() <= offset)].last() {
                None => offset,
                Some((old, new)) if offset < new.end() => old.start(),
                Some((old, new)) => old.end() + (offset - new.end()),
            }
        })
    }
}
