//! From a slice of a text back to its range.

use crate::{TextRange, TextSize};

/// The range of a `slice` of `text`.
pub fn range_in(text: &str, slice: &str) -> TextRange {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    TextRange::at(TextSize::new(start as u32), TextSize::of(slice))
}
