//! A place in a file that can be shown once the file's text is gone.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Position;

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
