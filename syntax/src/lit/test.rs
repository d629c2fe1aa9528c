//! A test's RUN lines, with the checks that they run.

use rustc_hash::FxHashSet;

use super::{Comment, Directive, FileCheckRun, Script, directive, filecheck};
use crate::{TextRange, range_in};

/// A lit test. Its strings are slices of `text`, so [`LitTest::range`] finds their place.
pub struct LitTest<'a> {
    pub text: &'a str,
    pub script: Script,
    /// The runs of FileCheck that take their checks from this file.
    pub runs: Vec<FileCheckRun<'a>>,
    /// The prefixes of all those runs.
    pub prefixes: FxHashSet<&'a str>,
    /// Whether substitutions or scripts may run FileCheck in ways that the RUN lines do not show.
    pub may_have_hidden_runs: bool,
    /// The directives that some run reads, in the order of the text.
    pub directives: Vec<Directive<'a>>,
    /// The other comments that start with a word, in the order of the text.
    pub comments: Vec<Comment<'a>>,
}

impl<'a> LitTest<'a> {
    pub fn parse(text: &'a str) -> Self {
        let script = Script::parse(text);
        let runs = filecheck::runs(text, &script);
        let prefixes: FxHashSet<_> = runs.iter().flat_map(|run| &run.prefixes).copied().collect();
        let may_have_hidden_runs = filecheck::may_be_hidden(&script)
            || prefixes.iter().any(|prefix| !prefix.bytes().all(directive::is_word_byte));
        let mut comment_prefixes = vec!["COM", "RUN"];
        comment_prefixes.extend(runs.iter().flat_map(|run| &run.comment_prefixes));
        let (directives, comments) = directive::scan(text, &prefixes, &comment_prefixes);
        Self { text, script, runs, prefixes, may_have_hidden_runs, directives, comments }
    }

    /// The range of a slice of the text.
    pub fn range(&self, slice: &str) -> TextRange {
        range_in(self.text, slice)
    }

    /// The directives that one run reads.
    pub fn read_by(&self, run: &FileCheckRun) -> impl Iterator<Item = &Directive<'a>> {
        let prefixes: FxHashSet<&str> = run.prefixes.iter().copied().collect();
        self.directives.iter().filter(move |directive| prefixes.contains(directive.prefix))
    }

    /// Whether the line above or below a comment holds a directive.
    pub fn is_among_directives(&self, comment: &Comment) -> bool {
        let after = self.directives.partition_point(|directive| directive.line < comment.line);
        let mut near = self.directives[after.saturating_sub(1)..].iter().take(2);
        near.any(|directive| directive.line.abs_diff(comment.line) == 1)
    }
}
