//! Changes to a text.

use std::collections::BTreeSet;

use syntax::lines::{self, LineEnd};
use syntax::{TextRange, TextSize};

use crate::text::UNDECODED;

/// The replacement of one range of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: TextRange,
    pub content: String,
}

impl Edit {
    pub fn replace(range: TextRange, content: impl Into<String>) -> Self {
        Self { range, content: content.into() }
    }

    pub fn insert(offset: TextSize, content: impl Into<String>) -> Self {
        Self::replace(TextRange::empty(offset), content)
    }

    pub fn delete(range: TextRange) -> Self {
        Self::replace(range, "")
    }

    /// The edits, of whole lines, that turn `old` into `new`.
    pub fn between(old: &str, new: &str) -> Vec<Self> {
        let [before, after] = [old, new].map(|text| Vec::from_iter(lines::with_ends(text)));
        let mut offset = TextSize::default();
        let changes = crate::diff::changes(similar::Algorithm::Myers, &before, &after);
        let edits = changes.iter().filter_map(|change| {
            let range = TextRange::at(
                offset,
                before[change.old_range()].iter().copied().map(TextSize::of).sum(),
            );
            offset = range.end();
            (change.tag() != similar::DiffTag::Equal)
                .then(|| Self::replace(range, after[change.new_range()].concat()))
        });
        edits.collect()
    }

    /// Whether the content copies a byte that was not UTF-8, and so would not write that byte.
    pub fn copies_undecoded(&self) -> bool {
        self.content.contains(UNDECODED)
    }

    /// Moves the edit from an item's offsets to the document's, given the item's start.
    pub fn moved(self, by: TextSize) -> Self {
        Self { range: self.range + by, ..self }
    }

    /// Keeps the changes that can be made together: of two whose `ranges` overlap, the later goes.
    pub fn compatible<T, R: IntoIterator<Item = TextRange>>(
        changes: impl IntoIterator<Item = T>,
        ranges: impl Fn(&T) -> R,
    ) -> Vec<T> {
        let mut taken = BTreeSet::<(TextSize, TextSize)>::new();
        let take = |change: &T| {
            let overlaps = |range: TextRange| {
                let before = taken.range(..(range.end(), TextSize::default())).next_back();
                before.is_some_and(|&(_, taken_end)| taken_end > range.start())
            };
            let is_free = !ranges(change).into_iter().any(overlaps);
            if is_free {
                taken.extend(ranges(change).into_iter().map(|range| (range.start(), range.end())));
            }
            is_free
        };
        changes.into_iter().filter(take).collect()
    }

    /// Makes disjoint `edits` in `text`, as they are. Insertions at one offset keep their order.
    pub fn apply<'a>(text: &[u8], edits: impl IntoIterator<Item = &'a Edit>) -> Vec<u8> {
        let mut edits: Vec<&Edit> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
        let mut result = Vec::with_capacity(text.len());
        let mut copied = 0;
        for edit in edits {
            result.extend_from_slice(&text[copied..edit.range.start().into()]);
            result.extend_from_slice(edit.content.as_bytes());
            copied = edit.range.end().into();
        }
        result.extend_from_slice(&text[copied..]);
        result
    }

    /// A file's `bytes` with disjoint `edits` made, and new lines ended as the file's are.
    pub fn apply_to_file<'a>(bytes: &[u8], edits: impl IntoIterator<Item = &'a Edit>) -> Vec<u8> {
        Self::apply(bytes, &Self::with_line_ends_of(bytes, edits))
    }

    /// `edits`, with their new lines ended as those of a file's `bytes` are.
    pub fn with_line_ends_of<'a>(
        bytes: &[u8],
        edits: impl IntoIterator<Item = &'a Edit>,
    ) -> Vec<Self> {
        let line_end = LineEnd::of(bytes);
        if line_end == LineEnd::Lf {
            return edits.into_iter().cloned().collect();
        }
        let adapted = |edit: &Edit| {
            let content = line_end.adapt(&edit.content);
            let splits_line_end =
                line_end == LineEnd::CrLf && bytes[..edit.range.start().into()].ends_with(b"\r");
            let rest = content.strip_prefix('\r').filter(|_| splits_line_end);
            Self::replace(edit.range, rest.unwrap_or(&content))
        };
        edits.into_iter().map(adapted).collect()
    }
}
