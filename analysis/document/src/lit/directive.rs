//! Check lines, and the comments that might have been meant for one.

use memchr::memchr_iter;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
    Count,
}

/// Besides `COUNT-n`.
pub const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("EMPTY", Kind::Empty),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("LABEL", Kind::Label),
];

#[derive(Debug)]
pub struct Directive<'a> {
    pub line: usize,
    /// The prefix and its suffix.
    pub word: &'a str,
    pub prefix: &'a str,
    pub kind: Kind,
    pub pattern: &'a str,
    /// `{LITERAL}` takes the meaning from brackets and braces.
    pub is_literal: bool,
}

/// A comment that FileCheck passes over.
#[derive(Debug)]
pub struct Remark<'a> {
    pub line: usize,
    /// Its first word.
    pub word: &'a str,
    /// What follows that directly.
    pub rest: &'a str,
}

/// Words that prose is full of, and that IR and assembly lack.
const PROSE: &[&str] = &[
    "a", "an", "are", "be", "because", "but", "can", "cannot", "does", "doesn't", "don't", "has",
    "have", "here", "is", "it", "lines", "must", "of", "only", "should", "since", "than", "that",
    "the", "there", "these", "this", "uses", "we", "when", "whether", "which", "will", "with",
    "would",
];

impl<'a> Remark<'a> {
    pub fn has_colon(&self) -> bool {
        self.rest.starts_with(':') || self.rest.starts_with("{LITERAL}:")
    }

    /// The `NEXT` of `CHECK NEXT:` or `CHECK -NEXT:`.
    pub fn parted_suffix(&self) -> Option<&'a str> {
        let suffix = self.rest.split_once(':')?.0.strip_prefix(' ')?.trim_start_matches([' ', '-']);
        SUFFIXES.iter().any(|&(known, _)| known == suffix).then_some(suffix)
    }

    pub fn reads_as_prose(&self) -> bool {
        let mut words = self.rest.split_whitespace().take(12);
        words.any(|word| PROSE.iter().any(|prose| prose.eq_ignore_ascii_case(word)))
    }

    pub fn reads_as_code(&self) -> bool {
        !self.reads_as_prose()
            && ["%", "@", "[[", "{{", "$", "!"].iter().any(|mark| self.rest.contains(mark))
    }
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

/// What is left of `word` without the suffix that FileCheck knows, if it has one.
pub fn split_suffix(word: &str) -> (&str, Kind) {
    let Some((stem, last)) = word.rsplit_once('-') else { return (word, Kind::Plain) };
    match (SUFFIXES.iter().find(|(suffix, _)| *suffix == last), stem.strip_suffix("-COUNT")) {
        (Some(&(_, kind)), _) => (stem, kind),
        (_, Some(stem)) if last.parse::<u32>().is_ok() => (stem, Kind::Count),
        _ => (word, Kind::Plain),
    }
}

pub(super) fn scan<'a>(
    text: &'a str,
    prefixes: &FxHashSet<&str>,
    ignored: &[&str],
) -> (Vec<Directive<'a>>, Vec<Remark<'a>>) {
    let (mut directives, mut remarks) = (Vec::new(), Vec::new());
    for (number, line) in syntax::lines::split(text).enumerate() {
        let words = memchr_iter(b':', line.as_bytes()).map(|colon| before_colon(line, colon));
        let mut read = words.take_while(|(word, ..)| !ignored.contains(word));
        let found = read.find_map(|(word, is_literal, pattern)| {
            let (prefix, kind) =
                if prefixes.contains(word) { (word, Kind::Plain) } else { split_suffix(word) };
            let directive = Directive { line: number, word, prefix, kind, pattern, is_literal };
            prefixes.contains(prefix).then_some(directive)
        });
        match found {
            Some(directive) => directives.push(directive),
            None => remarks.extend(
                remark(number, line)
                    .filter(|remark| !(remark.has_colon() && ignored.contains(&remark.word))),
            ),
        }
    }
    (directives, remarks)
}

/// The word before a colon, whether `{LITERAL}` stands between them, and what follows.
fn before_colon(line: &str, colon: usize) -> (&str, bool, &str) {
    let literal = line[..colon].strip_suffix("{LITERAL}");
    let before = literal.unwrap_or(&line[..colon]);
    let length = before.bytes().rev().take_while(|&byte| is_word_byte(byte)).count();
    (&before[before.len() - length..], literal.is_some(), &line[colon + 1..])
}

fn remark(number: usize, line: &str) -> Option<Remark<'_>> {
    let comment = line.trim_ascii_start().strip_prefix(';')?.trim_start_matches([';', ' ', '\t']);
    let (word, rest) = comment.split_at(comment.bytes().take_while(|&b| is_word_byte(b)).count());
    word.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(Remark {
        line: number,
        word,
        rest,
    })
}
