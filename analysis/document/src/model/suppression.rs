//! `; irlens: ignore[rule]` and `; irlens: file-ignore[rule]`.

use std::sync::LazyLock;

use itertools::Itertools;
use memchr::memmem::Finder;
use syntax::{NodeExt, SyntaxKind, TextRange, TextSize, TokenExt};

use super::Item;
use crate::Rule;

pub(super) const MARK: &str = "irlens:";

/// One name between the brackets.
pub struct Suppression<'a> {
    pub name: &'a str,
    pub range: TextRange,
    pub is_for_file: bool,
}

impl Suppression<'_> {
    pub fn names(&self, rule: &Rule) -> bool {
        rule.is_named_by(self.name)
    }
}

/// Reads a comment that starts at `start`.
pub(super) fn read(comment: &str, start: TextSize) -> Vec<Suppression<'_>> {
    let mut suppressions = Vec::new();
    for (before, after) in comment.split(MARK).tuple_windows() {
        let Some((verb, rest)) = after.split_once('[') else { continue };
        let Some((names, _)) = rest.split_once(']') else { continue };
        let is_for_file = verb.trim() == "file-ignore";
        if !before.trim_end().ends_with(';') || !(is_for_file || verb.trim() == "ignore") {
            continue;
        }
        for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            let range = syntax::range_in(comment, name) + start;
            suppressions.push(Suppression { name, range, is_for_file });
        }
    }
    suppressions
}

/// The suppressions of an item, each with the text that it covers: its line and, if it stands
/// alone, down to the next line of code. Both ends of those ranges grow along the list.
pub struct Suppressions<'a>(Vec<(Suppression<'a>, TextRange)>);

impl<'a> Suppressions<'a> {
    pub fn of(item: &'a Item) -> Self {
        static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARK));
        let (text, mut found) = (item.text(), Vec::new());
        if FINDER.find(text.as_bytes()).is_none() {
            return Self(found);
        }
        // The end of the last code, and how many suppressions have their whole range.
        let (mut code_end, mut settled) = (TextSize::default(), 0);
        let extend_to = |open: &mut [(Suppression, TextRange)], code: TextRange| {
            open.iter_mut().for_each(|(_, range)| *range = range.cover(item.lines_around(code)));
        };
        for token in item.syntax().descendant_tokens() {
            let range = token.text_range();
            if token.kind() == SyntaxKind::Comment {
                let (line, written) = (item.lines_around(range), read(&text[range], range.start()));
                found.extend(written.into_iter().map(|suppression| (suppression, line)));
                if code_end > line.start() {
                    settled = found.len();
                }
            } else if token.is_code() {
                extend_to(&mut found[settled..], range);
                (code_end, settled) = (range.end(), found.len());
            }
        }
        extend_to(&mut found[settled..], TextRange::empty(TextSize::of(text)));
        Self(found)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Suppression<'a>> {
        self.0.iter().map(|(suppression, _)| suppression)
    }

    /// The index of the nearest suppression that covers a finding.
    pub fn find(&self, rule: &Rule, offset: TextSize) -> Option<usize> {
        let begun = self.0.partition_point(|(_, covered)| covered.start() <= offset);
        let mut open = (0..begun).rev().take_while(|&index| self.0[index].1.contains(offset));
        open.find(|&index| self.0[index].0.names(rule))
    }
}
