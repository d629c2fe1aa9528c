//! A lit test's RUN lines and FileCheck directives, as lit and FileCheck read them.

pub(crate) mod commands;
mod directive;
mod invocation;
mod layout;
mod variables;

pub use directive::{Directive, Kind, Remark, SUFFIXES, split_suffix};
pub use invocation::Invocation;
pub use layout::depends_on_layout;
use rustc_hash::FxHashSet;
use syntax::TextRange;
pub use variables::{Mention, mentions};

use crate::text::range_in;

/// All its strings are slices of `text`, so [`Script::range`] finds their place.
pub struct Script<'a> {
    pub text: &'a str,
    /// The runs of FileCheck that take their checks from this file.
    pub invocations: Vec<Invocation<'a>>,
    /// Of all those runs.
    pub prefixes: FxHashSet<&'a str>,
    /// Substitutions or scripts may run FileCheck in ways that the RUN lines do not show.
    pub is_open: bool,
    /// The words of all RUN lines.
    pub words: Vec<&'a str>,
    /// Those that some run reads, in the order of the text.
    pub directives: Vec<Directive<'a>>,
    /// The other comments that start with a word, in the order of the text.
    pub remarks: Vec<Remark<'a>>,
}

impl<'a> Script<'a> {
    pub fn read(text: &'a str) -> Self {
        let (words, has_substitutions) = invocation::words(text);
        let invocations = invocation::find(&words);
        let prefixes: FxHashSet<_> =
            invocations.iter().flat_map(|run| &run.prefixes).copied().collect();
        let is_open = has_substitutions
            || prefixes.iter().any(|prefix| !prefix.bytes().all(directive::is_word_byte))
            || invocation::may_hide_filecheck(&words);
        let mut ignored = vec!["COM", "RUN"];
        ignored.extend(invocations.iter().flat_map(|run| &run.comment_prefixes));
        let (directives, remarks) = directive::scan(text, &prefixes, &ignored);
        Self { text, invocations, prefixes, is_open, words, directives, remarks }
    }

    /// Where a slice of the text lies.
    pub fn range(&self, slice: &str) -> TextRange {
        range_in(self.text, slice)
    }

    /// The directives that one run reads.
    pub fn read_by(&self, run: &Invocation) -> impl Iterator<Item = &Directive<'a>> {
        let prefixes: FxHashSet<&str> = run.prefixes.iter().copied().collect();
        self.directives.iter().filter(move |directive| prefixes.contains(directive.prefix))
    }

    /// Whether the line above or below holds a directive.
    pub fn is_among_directives(&self, remark: &Remark) -> bool {
        let after = self.directives.partition_point(|directive| directive.line < remark.line);
        let near = self.directives[after.saturating_sub(1)..].iter().take(2);
        near.into_iter().any(|directive| directive.line.abs_diff(remark.line) == 1)
    }
}
