//! Bytes as text, and offsets as lines and columns.

use std::borrow::Cow;

/// Stands for a byte that is not UTF-8.
pub(crate) const UNDECODED: char = '\x1a';

/// Reads bytes as LLVM does: each byte that is not UTF-8 becomes one placeholder byte, so offsets
/// and string lengths in the result hold for the original too.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| UNDECODED));
    }
    text.into()
}

/// Both count from 0. Lines end at `\n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Characters,
}

impl Encoding {
    pub fn length(self, text: &str) -> u32 {
        if text.is_ascii() {
            text.len() as u32
        } else {
            text.chars().map(|character| self.width(character)).sum()
        }
    }

    pub(crate) fn width(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Characters => 1,
        }
    }
}
