//! Applies fixes by their own edits, with nothing to hold back a wrong one.

use document::{Applicability, Diagnostic, Encoding};
use testing::{Finding, FixedText, llvm};

use super::engine::analyse_with;

const MAX_FIXES: usize = 100;

pub fn check(selection: &str, text: &str) -> Vec<Finding> {
    let document = analyse_with(selection, text);
    let finding = |Diagnostic { rule, range, fix, .. }| Finding {
        line: document.position(range.start(), Encoding::Utf8).line + 1,
        rule,
        fixed: fix.map(|fix| {
            FixedText::new(rule, fix.applicability == Applicability::Safe, text, &fix.edits)
        }),
    };
    lint::diagnostics(&document).into_iter().map(finding).collect()
}

/// What each fix of the selected rules makes of `text`, by itself.
pub fn each_fix(selection: &str, text: &str) -> Vec<FixedText> {
    check(selection, text).into_iter().filter_map(|found| found.fixed).collect()
}

/// The text after one fix upon another, until none is left. LLVM must accept it.
#[track_caller]
pub fn fixed(selection: &str, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..MAX_FIXES {
        let Some(first) = each_fix(selection, &text).into_iter().next() else {
            assert_eq!(llvm::error(&text), None, "{text}");
            return text;
        };
        text = first.text;
    }
    panic!("the fixes do not end:\n{text}");
}
