//! The syntax tree of a test's RUN lines. Its ranges are those of the test's text.

use std::ops::Range;

use crate::container::TestKind;
use crate::{TextRange, TextSize};

/// The RUN lines of a test. Its own definitions are expanded. Other substitutions, such as `%s`, are
/// words like any other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    pub lines: Vec<RunLine>,
    pub has_definitions: bool,
    /// The conditions after `XFAIL:`.
    pub expected_failures: Vec<String>,
    /// The conditions after `REQUIRES:`.
    pub requirements: Vec<String>,
}

/// A RUN line, and the lines that continue it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunLine {
    /// The range from the first `RUN:` to the end of the last line.
    pub range: TextRange,
    /// What runs where no condition of a `%if` holds.
    pub pipelines: Vec<Pipeline>,
    /// What runs where every condition holds, if that differs.
    pub conditional: Vec<Pipeline>,
}

/// Commands that `|` joins. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    pub range: TextRange,
    pub commands: Vec<Command>,
    /// The operator that follows. In lit they all bind alike, from the left.
    pub operator: Option<Operator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `&&`
    And,
    /// `||`
    Or,
    /// `;`
    Sequence,
    /// `&`
    Background,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub range: TextRange,
    /// Any wrapper such as `not` or `env`, then the program and its arguments.
    pub words: Vec<Word>,
    pub redirections: Vec<Redirection>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirection {
    pub range: TextRange,
    /// The `2` of `2>&1`.
    pub descriptor: Option<u32>,
    pub kind: RedirectionKind,
    /// The file or descriptor, unless the line lacks one.
    pub target: Option<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectionKind {
    /// `<`
    Input,
    /// `>`
    Output,
    /// `>>`
    Append,
    /// `&>`
    OutputAndErrors,
    /// `<&`
    DuplicateInput,
    /// `>&`
    DuplicateOutput,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// The range of the word as it is written, with its quotes.
    pub range: TextRange,
    text: String,
    /// The start of each unbroken stretch of `text`: its index there, and its offset in the test.
    stretches: Vec<(usize, TextSize)>,
}

impl Script {
    pub fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.lines.iter().flat_map(RunLine::all_pipelines)
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.lines.iter().flat_map(RunLine::commands)
    }

    /// The text of every word, the targets of redirections included.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.commands().flat_map(Command::all_words)
    }

    pub fn kind(&self) -> TestKind {
        match self.lines[..] {
            [] => TestKind::NoTest,
            _ if self.runs("split-file") => TestKind::Split,
            _ => TestKind::Whole,
        }
    }

    /// Whether the test is marked as one that fails everywhere.
    pub fn always_fails(&self) -> bool {
        self.expected_failures.iter().any(|condition| condition == "*")
    }

    /// Whether some command runs `program`.
    pub fn runs(&self, program: &str) -> bool {
        self.commands().any(|command| command.arguments_of(program).is_some())
    }
}

impl RunLine {
    pub fn all_pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.pipelines.iter().chain(&self.conditional)
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.all_pipelines().flat_map(|pipeline| &pipeline.commands)
    }
}

impl Command {
    /// The text of every word, the targets of redirections included.
    pub fn all_words(&self) -> impl Iterator<Item = &str> {
        let targets = self.redirections.iter().flat_map(|redirection| &redirection.target);
        self.words.iter().chain(targets).map(Word::text)
    }

    /// The words after `program`, which may follow a wrapper, a folder or the `%` of a substitution.
    pub fn arguments_of(&self, program: &str) -> Option<&[Word]> {
        let is_program = |word: &Word| word.text.rsplit(['/', '%', '{']).next() == Some(program);
        Some(&self.words[self.words.iter().position(is_program)? + 1..])
    }
}

impl Word {
    pub(super) fn starting_at(offset: TextSize) -> Self {
        Self { range: TextRange::empty(offset), text: String::new(), stretches: Vec::new() }
    }

    /// Appends the character that the test has at `offset`.
    pub(super) fn push(&mut self, offset: TextSize, character: char) {
        let index = self.text.len();
        if index == 0 || self.offset_of(index) != offset {
            self.stretches.push((index, offset));
        }
        self.text.push(character);
    }

    /// What the program receives: the word without its quotes and escapes.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The range in the test of these bytes of [`Word::text`], with any quotes between them.
    pub fn range_of(&self, bytes: Range<usize>) -> TextRange {
        if bytes.is_empty() {
            return TextRange::empty(self.offset_of(bytes.start));
        }
        let last = self.offset_of(bytes.end - 1);
        TextRange::empty(self.offset_of(bytes.start)).cover_offset(last + TextSize::new(1))
    }

    fn offset_of(&self, index: usize) -> TextSize {
        let before = self.stretches.partition_point(|&(start, _)| start <= index);
        self.stretches[..before].last().map_or(self.range.start(), |&(start, offset)| {
            offset + TextSize::new((index - start) as u32)
        })
    }
}
