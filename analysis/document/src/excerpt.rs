//! A place in a file that can be shown once the file's text is gone.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use syntax::{TextRange, lines};

use crate::{Document, Encoding, Position};

/// How many bytes of the line are kept on either side of the place.
const CONTEXT_BYTES: usize = 160;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub start: Position,
    pub end: Position,
    /// The line, or the part of it that is near the place.
    pub line: Box<str>,
    /// The place within `line`.
    pub marked: Range<usize>,
}

/// A related place in another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Elsewhere {
    pub path: PathBuf,
    pub excerpt: Excerpt,
    pub message: String,
}

impl Document {
    /// The excerpt for a range that lies in one item.
    pub fn excerpt(&self, range: TextRange, encoding: Encoding) -> Excerpt {
        let [start, end] = [range.start(), range.end()].map(|it| self.position(it, encoding));
        let Some(context) = self.context_at(range.start()) else {
            return Excerpt { start, end, ..Excerpt::default() };
        };
        let (text, place) = (context.source(), Range::<usize>::from(range - context.item.start));
        let first = text.floor_char_boundary(place.start.saturating_sub(CONTEXT_BYTES));
        let before = &text[first..place.start];
        let before = &before[lines::start(before, before.len())..];
        let rest =
            lines::first(&text[place.start..text.floor_char_boundary(place.end + CONTEXT_BYTES)]);
        let marked = before.len()..before.len() + rest.len().min(place.len());
        Excerpt { start, end, line: [before, rest].concat().into(), marked }
    }
}
