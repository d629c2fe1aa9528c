//! What describes a rule, and sets of rules.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Rule {
    /// The rule's name, which is also its section in the manual and its suppression key.
    pub name: &'static str,
    pub group: Group,
    pub severity: Severity,
    pub tags: &'static [Tag],
    /// The lines of the rule's doc comment.
    pub comment: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Verify,
    Ub,
    Suspicious,
    Link,
    Perf,
    Lit,
    Style,
}

/// How serious a diagnostic is. The most severe sorts first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The release of LLVM that the file is for rejects the text.
    Error,
    Warning,
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

/// A trait of a rule that other code acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// The rule marks code that can go. Editors fade it.
    Unnecessary,
    /// The rule marks syntax that `irlens upgrade` rewrites.
    OldSyntax,
    /// The rule marks a name that nothing defines.
    MissingName,
    /// The rule marks text that a limit kept irlens from reading.
    Limit,
    /// One error of the rule stands for all the like places that follow it.
    ModuleWide,
    /// The rule of this name once made these findings, so selecting or suppressing it covers them.
    SplitFrom(&'static str),
}

/// Rules, in the order in which they were added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleSet(Vec<&'static Rule>);

/// Declares a file's `RULE`. The doc comment is the rule's page in the manual.
#[macro_export]
macro_rules! declare_rule {
    ($(#[doc = $line:literal])+ $name:literal, $group:ident, $severity:ident $([$($tag:ident $(($argument:literal))?),+])? $(,)?) => {
        $(#[doc = $line])+
        pub(crate) static RULE: $crate::Rule = $crate::Rule {
            name: $name,
            group: $crate::Group::$group,
            severity: $crate::Severity::$severity,
            tags: &[$($($crate::Tag::$tag $(($argument))?),+)?],
            comment: &[$($line),+],
        };
    };
}

impl Rule {
    pub fn has(&self, tag: Tag) -> bool {
        self.tags.contains(&tag)
    }

    /// Whether a selector stands for the rule: its name, its group's or `all`.
    pub fn is_named_by(&self, selector: &str) -> bool {
        [self.name, self.group.name(), "all"].contains(&selector)
            || self.tags.iter().any(|tag| matches!(tag, Tag::SplitFrom(name) if *name == selector))
    }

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
    pub const ALL: [Self; 7] =
        [Self::Verify, Self::Ub, Self::Suspicious, Self::Link, Self::Perf, Self::Lit, Self::Style];

    pub fn name(self) -> &'static str {
        match self {
            Self::Verify => "verify",
            Self::Ub => "ub",
            Self::Suspicious => "suspicious",
            Self::Link => "link",
            Self::Perf => "perf",
            Self::Lit => "lit",
            Self::Style => "style",
        }
    }
}

impl RuleSet {
    pub fn contains(&self, rule: &Rule) -> bool {
        self.0.contains(&rule)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static Rule> {
        self.0.iter().copied()
    }
}

impl FromIterator<&'static Rule> for RuleSet {
    fn from_iter<I: IntoIterator<Item = &'static Rule>>(rules: I) -> Self {
        Self(rules.into_iter().collect())
    }
}
