//! Which function each check is about, by the function that it names and by where it stands.

use rustc_hash::FxHashMap;
use syntax::lit::{Directive, DirectiveKind, FileCheckRun, LitTest, is_name_character};

use super::TestedFunction;

/// The functions that a check may be about, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner<'a> {
    One(&'a str),
    Either(&'a str, &'a str),
    Any,
}

impl<'a> Owner<'a> {
    pub fn may_be(self, name: &str) -> bool {
        match self {
            Self::One(one) => one == name,
            Self::Either(one, other) => one == name || other == name,
            Self::Any => true,
        }
    }

    fn or(self, name: &'a str) -> Self {
        match self {
            _ if self.may_be(name) => self,
            Self::One(one) => Self::Either(one, name),
            _ => Self::Any,
        }
    }
}

/// A directive, as one run of FileCheck reads it.
pub(super) struct OwnedCheck<'a> {
    pub directive: &'a Directive<'a>,
    pub owner: Owner<'a>,
    /// Whether it matches the same output, whatever checks come before it.
    pub is_anchor: bool,
}

/// Where a check stands, by the index of a function.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Inside(usize),
    Before(usize),
}

/// What a pattern says of the function whose output starts at its match.
enum Heading<'a> {
    Known(&'a str),
    Unknown,
}

/// A test's functions, ready to be matched with its checks.
pub(super) struct Owners<'a> {
    test: &'a LitTest<'a>,
    functions: &'a [TestedFunction],
    by_name: FxHashMap<&'a str, &'a TestedFunction>,
}

impl<'a> Owners<'a> {
    pub fn new(test: &'a LitTest<'a>, functions: &'a [TestedFunction]) -> Self {
        let by_name = functions.iter().map(|function| (&*function.name, function)).collect();
        Self { test, functions, by_name }
    }

    /// The checks that a run reads. A heading holds until the next one, or until code comes between.
    pub fn checks(&self, run: &FileCheckRun) -> Vec<OwnedCheck<'a>> {
        let (mut current, mut previous) = (Owner::Any, None);
        let own = |directive: &'a Directive<'a>| {
            let position = self.position(directive);
            if previous != Some(position) {
                current = self.after_code(current, previous.replace(position), position);
            }
            let heading = self.heading(directive);
            let is_anchor = directive.kind == DirectiveKind::Label
                || directive.kind == DirectiveKind::Plain
                    && matches!(heading, Some(Heading::Known(_)));
            let mut owner = match (heading, position) {
                (Some(Heading::Known(name)), _) if directive.kind == DirectiveKind::Not => {
                    current.or(name)
                }
                (Some(Heading::Known(name)), Position::Inside(index)) => {
                    Owner::One(name).or(&self.functions[index].name)
                }
                (_, Position::Inside(_)) => current,
                (Some(Heading::Known(name)), _) if self.names_block(directive, current) => {
                    current.or(name)
                }
                (Some(Heading::Known(name)), _) => Owner::One(name),
                (Some(Heading::Unknown), _) if !self.names_block(directive, current) => Owner::Any,
                _ => self.mentioned(directive).fold(current, |owner, (_, it)| owner.or(&it.name)),
            };
            if directive.kind != DirectiveKind::Not {
                current = owner;
            }
            // A name in another case would go unnoticed.
            if run.ignores_case && !matches!(position, Position::Inside(_)) {
                owner = Owner::Any;
            }
            OwnedCheck { directive, owner, is_anchor }
        };
        self.test.read_by(run).map(own).collect()
    }

    fn position(&self, directive: &Directive) -> Position {
        let offset = self.test.range(directive.word).start();
        let index = self.functions.partition_point(|function| function.range.end() <= offset);
        let is_inside = self.functions.get(index).is_some_and(|it| it.range.contains(offset));
        if is_inside { Position::Inside(index) } else { Position::Before(index) }
    }

    /// The owner of a check with no heading, where code parts it from the previous check.
    fn after_code(&self, owner: Owner<'a>, from: Option<Position>, to: Position) -> Owner<'a> {
        match (from, to) {
            // The heading above a function may be that of its caller.
            (Some(Position::Before(_)), Position::Inside(index))
                if !owner.may_be(&self.functions[index].name) =>
            {
                owner.or(&self.functions[index].name)
            }
            (_, Position::Inside(index)) => Owner::One(&self.functions[index].name),
            (_, Position::Before(index)) => {
                let neighbours =
                    self.functions.iter().take(index + 1).skip(index.saturating_sub(1));
                neighbours.fold(owner, |owner, function| owner.or(&function.name))
            }
        }
    }

    fn heading(&self, directive: &Directive<'a>) -> Option<Heading<'a>> {
        let is_label = directive.kind == DirectiveKind::Label;
        let defines = directive.symbols("define").next().is_some();
        let has_sigil = directive.pattern.contains('@');
        let starts_output = |(word, function): &(&str, &TestedFunction)| {
            let (before, after) = directive.around(word);
            let is_symbol = matches!(before.trim(), "" | "_" | "{{^}}") && after.starts_with(':');
            // A later name is an operand of the first, such as its personality.
            let is_global = before.trim_end_matches('"').strip_suffix('@');
            let is_global =
                is_global.is_some_and(|before| !before.replace("[^@]", "").contains('@'));
            is_symbol
                || is_global && (is_label || defines || !function.is_used)
                || is_label && !has_sigil && !defines
        };
        let mut names = self.mentioned(directive).filter(starts_output).map(|(_, it)| &*it.name);
        match names.next() {
            Some(name) if names.all(|other| other == name) => Some(Heading::Known(name)),
            first => (first.is_some() || is_label || defines).then_some(Heading::Unknown),
        }
    }

    /// The words of a pattern that name a function, unless the pattern is a call.
    fn mentioned(
        &self,
        directive: &Directive<'a>,
    ) -> impl Iterator<Item = (&'a str, &'a TestedFunction)> {
        let words = directive.pattern.split(|character| !is_name_character(character));
        let words = words.take_while(|word| !matches!(*word, "call" | "invoke"));
        words.filter(|word| !word.is_empty()).filter_map(|word| {
            let (before, after) = directive.around(word);
            let function =
                self.by_name.get(word).or_else(|| self.by_name.get(word.strip_prefix('_')?))?;
            // A pattern that goes on with a regular expression may match a longer name.
            let is_open = after.starts_with("{{[") || after.starts_with("[[");
            (!before.ends_with('%') && !is_open).then_some((word, *function))
        })
    }

    /// Whether a pattern starts with the label of one of its owner's blocks.
    fn names_block(&self, directive: &Directive, owner: Owner) -> bool {
        let (Owner::One(name), Some((label, _))) = (owner, directive.pattern.split_once(':'))
        else {
            return false;
        };
        let mut lines = syntax::lines::split(&self.test.text[self.by_name[name].range]);
        lines.any(|line| line.split_once(':').is_some_and(|(it, _)| it.trim() == label.trim()))
    }
}
