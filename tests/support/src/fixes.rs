//! Findings with their fixes applied as an editor applies them. `--fix` would hold back a fix that
//! breaks a file, and so hide it from a test.

use document::{Edit, Group, Rule};

use crate::{comments, llvm};

/// A diagnostic, whether it came from a call or from the command line.
pub struct Finding {
    /// The line on which it starts, from 1.
    pub line: u32,
    pub rule: &'static Rule,
    pub fixed: Option<FixedText>,
}

/// A text after one fix.
pub struct FixedText {
    pub rule: &'static Rule,
    pub is_safe: bool,
    pub text: String,
}

impl FixedText {
    pub fn new(rule: &'static Rule, is_safe: bool, original: &str, edits: &[Edit]) -> Self {
        let text = String::from_utf8(Edit::apply(original.as_bytes(), edits)).unwrap();
        Self { rule, is_safe, text }
    }

    /// Asserts that a fix of a valid text left it valid, with its comments and, if safe, its meaning.
    #[track_caller]
    pub fn assert_harmless(&self, original: &str) {
        let Self { rule, text, .. } = self;
        assert_eq!(llvm::error(text), None, "{rule:?}:\n{text}");
        // The fixes of the lit rules are to comments.
        if rule.group != Group::Lit {
            comments::assert_kept(original, text);
        }
        if self.is_safe && rule.group == Group::Style {
            assert_eq!(meaning(text), meaning(original), "{rule:?}:\n{text}");
        }
    }
}

/// The program with its dead code, names and unread lanes gone, as LLVM sees it.
fn meaning(text: &str) -> String {
    llvm::optimize(
        text,
        "function(unreachableblockelim,dce),default<O1>,strip-dead-prototypes,strip",
    )
}
