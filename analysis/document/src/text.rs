//! Bytes as text, and offsets as lines and columns.

use std::borrow::Cow;
use std::ops::Deref;

use protocol::shared_text::SharedText;
use serde::{Deserialize, Serialize};
use syntax::{lines, literal};

/// Stands for a byte that is not UTF-8.
pub const UNDECODED: char = '\x1a';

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

/// A file's bytes and their [`decode`]d text, which are one and the same if they are UTF-8.
#[derive(Clone, Debug, Default)]
pub struct Content {
    pub text: SharedText,
    /// The bytes, if they are not those of the text.
    original: Option<Vec<u8>>,
}

impl Content {
    pub fn is_utf8(&self) -> bool {
        self.original.is_none()
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self { text: text.into(), original: None },
            Err(error) => Self {
                text: decode(error.as_bytes()).into_owned().into(),
                original: Some(error.into_bytes()),
            },
        }
    }
}

impl Deref for Content {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.original.as_deref().unwrap_or(self.text.as_bytes())
    }
}

/// IR as text, with `\E9` for each byte that is not UTF-8. In a string or a name that is exact.
pub fn escaped(bytes: &[u8]) -> Cow<'_, str> {
    let chunk =
        |chunk: std::str::Utf8Chunk| [chunk.valid(), &literal::escape(chunk.invalid())].concat();
    str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().map(chunk).collect(), Cow::from)
}

/// LLVM counts only line feeds as lines, so each lone carriage return between tokens becomes one.
#[expect(clippy::disallowed_methods, reason = "it rewrites the tokens of a whole text")]
pub fn with_line_feeds(mut bytes: Vec<u8>) -> Vec<u8> {
    let returns: Vec<usize> = lines::ends(&bytes).filter(|&end| bytes[end] == b'\r').collect();
    if returns.is_empty() {
        return bytes;
    }
    let text = decode(&bytes).into_owned();
    let mut tokens = syntax::tokens(&text).peekable();
    for end in returns {
        while tokens.next_if(|token| usize::from(token.range.end()) <= end).is_some() {}
        if tokens.peek().is_some_and(|token| token.kind.is_trivia()) {
            bytes[end] = b'\n';
        }
    }
    bytes
}

/// A line and a column, both from 0. [`syntax::lines`] says where lines end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
