//! Lines. One ends at LF, at CRLF or at a lone CR, as in editors and in LLVM's comments.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr2, memchr2_iter, memrchr2};

use crate::TextSize;

/// The characters that line ends are made of.
pub const BREAKS: [char; 2] = ['\n', '\r'];

/// How a file ends its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    Lf,
    CrLf,
    Cr,
}

impl LineEnd {
    /// The end of the first line that has an LF. A lone CR counts only in a text that has none,
    /// since a string or a comment may hold a stray one.
    pub fn of(bytes: &[u8]) -> Self {
        match memchr::memchr(b'\n', bytes) {
            Some(end) if bytes[..end].ends_with(b"\r") => Self::CrLf,
            None if bytes.contains(&b'\r') => Self::Cr,
            _ => Self::Lf,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::CrLf => "\r\n",
            Self::Cr => "\r",
        }
    }

    /// `text`, whose new lines end in LF, for a file with this line end.
    pub fn adapt(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Lf => text.into(),
            _ => text.replace("\r\n", "\n").replace('\n', self.as_str()).into(),
        }
    }
}

/// Finds the lines of offsets, in a text that does not change.
pub struct LineTable {
    ends: Vec<usize>,
}

impl LineTable {
    pub fn new(bytes: &[u8]) -> Self {
        Self { ends: ends(bytes).collect() }
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_of(&self, offset: TextSize) -> usize {
        self.ends.partition_point(|&end| end < usize::from(offset))
    }
}

/// The offset of the last byte of each line end.
pub fn ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"))
}

/// The start of the line that holds `offset`.
pub fn start(text: &str, offset: usize) -> usize {
    memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |end| end + 1)
}

/// The first line of `text`, without its end.
pub fn first(text: &str) -> &str {
    &text[..memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// The lines of `text`, each with its end.
pub fn with_ends(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = ends(text.as_bytes()).map(|end| end + 1).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end])
        .filter(|line| !line.is_empty())
}

/// The lines of `text`, without their ends.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    with_ends(text).map(|line| line.trim_end_matches(BREAKS))
}

/// The range of each line that holds `needle`, with the line's end.
pub fn ranges_with(text: &str, needle: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, finder, mut reached) = (text.as_bytes(), memchr::memmem::Finder::new(needle), 0);
    std::iter::from_fn(move || {
        let found = reached + finder.find(&bytes[reached..])?;
        reached = ends(&bytes[found..]).next().map_or(bytes.len(), |end| found + end + 1);
        Some(start(text, found)..reached)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_the_three_ends_counts_once() {
        let text = "a\nb\r\nc\r\rd";
        assert_eq!(Vec::from_iter(with_ends(text)), ["a\n", "b\r\n", "c\r", "\r", "d"]);
        assert_eq!(Vec::from_iter(split(text)), ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn a_stray_return_does_not_decide_a_files_line_end() {
        assert_eq!(LineEnd::of(b"c\"\r\"\n"), LineEnd::Lf);
        assert_eq!(LineEnd::of(b"a\rb\r"), LineEnd::Cr);
    }
}
