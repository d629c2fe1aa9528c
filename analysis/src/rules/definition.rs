//! What a rule is.

use std::fmt;

use crate::ir::{Body, Function};
use crate::lit::Script;
use crate::question::{Failure, Llvm};
use crate::survey::Survey;
use crate::{Context, Document, Report, Severity};

pub struct Rule {
    /// Also the rule's file, its section in the manual and its suppression key.
    pub name: &'static str,
    pub group: Group,
    pub severity: Severity,
    pub(crate) comment: &'static [&'static str],
    pub(crate) check: Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Verify,
    Ub,
    Suspicious,
    Perf,
    Lit,
    Style,
}

/// When a rule runs, and what it sees.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    /// Another part of irlens reports it.
    Elsewhere,
    /// On every item. Ranges count from the item's start. A lint sees only sound items.
    Item(fn(&Context, &mut Report)),
    /// Likewise, on every function with a body.
    Function(fn(&Context, &Function, &Body, &mut Report)),
    /// Likewise, with what is certain about the function, which these rules share.
    Survey(fn(&Survey, &mut Report)),
    /// On the whole text of a file with a RUN line, after every edit. Ranges are the document's.
    Document(fn(&Document, &Script, &mut Report)),
    /// In the background, on the sound functions that are `wanted`, which must be quick to tell.
    Llvm { wanted: fn(&Context, &Function, &Body) -> bool, check: LlvmCheck },
}

type LlvmCheck = fn(&Context, &Function, &Body, &dyn Llvm, &mut Report) -> Result<(), Failure>;

/// Declares a file's `RULE`. The doc comment is the rule's page in the manual.
macro_rules! rule {
    ($(#[doc = $line:literal])+ $name:literal, $group:ident, $severity:ident, $check:expr $(,)?) => {
        $(#[doc = $line])+
        pub(crate) static RULE: $crate::rules::Rule = $crate::rules::Rule {
            name: $name,
            group: $crate::rules::Group::$group,
            severity: $crate::Severity::$severity,
            comment: &[$($line),+],
            check: $check,
        };
    };
}
pub(crate) use rule;

/// Declares a folder's rules, each a module with a [`rule!`], and lists them in order as `RULES`.
macro_rules! rules {
    ($($name:ident)*) => {
        $(pub(crate) mod $name;)*

        pub(crate) const RULES: &[&$crate::rules::Rule] = &[$(&$name::RULE),*];
    };
}
pub(super) use rules;

impl Rule {
    /// Markdown. The first paragraph is a summary; examples are fenced as `llvm,bad` or `llvm,good`.
    pub fn documentation(&self) -> String {
        let lines = self.comment.iter().map(|line| line.strip_prefix(' ').unwrap_or(line));
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Group {
    pub const ALL: [Self; 6] =
        [Self::Verify, Self::Ub, Self::Suspicious, Self::Perf, Self::Lit, Self::Style];

    pub fn name(self) -> &'static str {
        match self {
            Self::Verify => "verify",
            Self::Ub => "ub",
            Self::Suspicious => "suspicious",
            Self::Perf => "perf",
            Self::Lit => "lit",
            Self::Style => "style",
        }
    }
}
