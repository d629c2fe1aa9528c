//! Check lines, and the comments that might have been meant for one.

use memchr::memchr_iter;
use rustc_hash::FxHashSet;

use crate::{TextRange, range_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectiveKind {
    Plain,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
    Count,
}

/// The suffixes of directives, besides `COUNT-n`.
pub const SUFFIXES: [(&str, DirectiveKind); 6] = [
    ("NEXT", DirectiveKind::Next),
    ("SAME", DirectiveKind::Same),
    ("EMPTY", DirectiveKind::Empty),
    ("NOT", DirectiveKind::Not),
    ("DAG", DirectiveKind::Dag),
    ("LABEL", DirectiveKind::Label),
];

/// A line that FileCheck reads, such as `CHECK-NEXT: ret`.
#[derive(Debug)]
pub struct Directive<'a> {
    /// The number of the line, from 0.
    pub line: usize,
    /// The prefix and its suffix.
    pub word: &'a str,
    pub prefix: &'a str,
    pub kind: DirectiveKind,
    pub pattern: &'a str,
    /// Whether `{LITERAL}` takes the meaning from brackets and braces.
    pub is_literal: bool,
}

/// A comment that FileCheck passes over.
#[derive(Debug)]
pub struct Comment<'a> {
    /// The number of the line, from 0.
    pub line: usize,
    /// The comment's first word.
    pub word: &'a str,
    /// The text that follows that word directly.
    pub rest: &'a str,
}

impl<'a> Directive<'a> {
    /// Each place where the pattern has `name` whole, perhaps behind the underscore that some targets
    /// give a symbol.
    pub fn symbols(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.pattern.match_indices(name).map(|(_, found)| found).filter(|found| {
            let (before, after) = self.around(found);
            let before = before.strip_suffix('_').unwrap_or(before);
            !before.ends_with(is_name_character) && !after.starts_with(is_name_character)
        })
    }

    /// The pattern before a slice of it, and after.
    pub fn around(&self, slice: &str) -> (&'a str, &'a str) {
        let range = range_in(self.pattern, slice);
        (&self.pattern[..range.start().into()], &self.pattern[range.end().into()..])
    }
}

/// Whether the name of a symbol may hold the character without quotes.
pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.$-".contains(character)
}

impl<'a> Comment<'a> {
    pub fn has_colon(&self) -> bool {
        self.colon().is_some()
    }

    fn colon(&self) -> Option<&'a str> {
        let colon = [":", "{LITERAL}:"].into_iter().find(|colon| self.rest.starts_with(colon))?;
        Some(&self.rest[..colon.len()])
    }

    /// The `NEXT` of `CHECK NEXT:` or `CHECK -NEXT:`.
    pub fn detached_suffix(&self) -> Option<&'a str> {
        let suffix = self.rest.split_once(':')?.0.strip_prefix(' ')?.trim_start_matches([' ', '-']);
        SUFFIXES.iter().any(|&(known, _)| known == suffix).then_some(suffix)
    }
}

/// The range in a comment of the `RUN:`, `CHECK-NEXT:` or other keyword in capitals that starts it.
pub fn keyword_in(text: &str) -> Option<TextRange> {
    let comment = comment(0, text).filter(|it| !it.word.contains(char::is_lowercase))?;
    Some(range_in(text, comment.word).cover(range_in(text, comment.colon()?)))
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

/// What is left of `word` without the suffix that FileCheck knows, if it has one.
pub fn split_suffix(word: &str) -> (&str, DirectiveKind) {
    let Some((stem, last)) = word.rsplit_once('-') else { return (word, DirectiveKind::Plain) };
    match (SUFFIXES.iter().find(|(suffix, _)| *suffix == last), stem.strip_suffix("-COUNT")) {
        (Some(&(_, kind)), _) => (stem, kind),
        (_, Some(stem)) if last.parse::<u32>().is_ok() => (stem, DirectiveKind::Count),
        _ => (word, DirectiveKind::Plain),
    }
}

pub(super) fn scan<'a>(
    text: &'a str,
    prefixes: &FxHashSet<&str>,
    comment_prefixes: &[&str],
) -> (Vec<Directive<'a>>, Vec<Comment<'a>>) {
    let (mut directives, mut comments) = (Vec::new(), Vec::new());
    for (number, line) in crate::lines::split(text).enumerate() {
        let words = memchr_iter(b':', line.as_bytes()).map(|colon| before_colon(line, colon));
        let mut read = words.take_while(|(word, ..)| !comment_prefixes.contains(word));
        let found = read.find_map(|(word, is_literal, pattern)| {
            let (prefix, kind) = if prefixes.contains(word) {
                (word, DirectiveKind::Plain)
            } else {
                split_suffix(word)
            };
            let directive = Directive { line: number, word, prefix, kind, pattern, is_literal };
            prefixes.contains(prefix).then_some(directive)
        });
        match found {
            Some(directive) => directives.push(directive),
            None => comments.extend(comment(number, line).filter(|comment| {
                !(comment.has_colon() && comment_prefixes.contains(&comment.word))
            })),
        }
    }
    (directives, comments)
}

/// The word before a colon, whether `{LITERAL}` stands between them, and what follows.
fn before_colon(line: &str, colon: usize) -> (&str, bool, &str) {
    let literal = line[..colon].strip_suffix("{LITERAL}");
    let before = literal.unwrap_or(&line[..colon]);
    let length = before.bytes().rev().take_while(|&byte| is_word_byte(byte)).count();
    (&before[before.len() - length..], literal.is_some(), &line[colon + 1..])
}

fn comment(number: usize, line: &str) -> Option<Comment<'_>> {
    let comment = line.trim_ascii_start().strip_prefix([';', '#'])?;
    let comment = comment.trim_start_matches([';', ' ', '\t']);
    let (word, rest) = comment.split_at(comment.bytes().take_while(|&b| is_word_byte(b)).count());
    word.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(Comment {
        line: number,
        word,
        rest,
    })
}
