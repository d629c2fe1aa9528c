//! Applies a fix's own edits, as an editor does. `--fix` would hold back one that breaks a file.

use document::Edit;
use itertools::Itertools;
use serde_json::Value;
use syntax::{TextRange, TextSize};
use testing::{Project, Run, irlens, llvm};

/// A text after one fix.
pub(crate) struct Fixed {
    pub rule: String,
    pub is_safe: bool,
    pub text: String,
}

/// What each fix of the selected rules makes of `text`, by itself.
pub(crate) fn each_fix(rules: &str, text: &str) -> Vec<Fixed> {
    let found = irlens(&["check", "-", "--select", rules, "--output-format", "json"], text).json();
    let offset = |place: &Value| {
        let [row, column] = ["row", "column"].map(|key| place[key].as_u64().unwrap() as usize - 1);
        let start: usize = syntax::lines::with_ends(text).take(row).map(str::len).sum();
        let width: usize = text[start..].chars().take(column).map(char::len_utf8).sum();
        TextSize::new((start + width) as u32)
    };
    let edit = |edit: &Value| {
        let range = TextRange::new(offset(&edit["location"]), offset(&edit["end_location"]));
        Edit::replace(range, edit["content"].as_str().unwrap())
    };
    let fixed = |found: &Value| {
        let edits = found["fix"]["edits"].as_array()?.iter().map(edit).collect_vec();
        Some(Fixed {
            rule: found["code"].as_str().unwrap().into(),
            is_safe: found["fix"]["applicability"] == "safe",
            text: String::from_utf8(Edit::apply(text.as_bytes(), &edits)).unwrap(),
        })
    };
    found.as_array().unwrap().iter().filter_map(fixed).collect()
}

impl Fixed {
    /// Asserts that a fix of a valid text left it valid, with its comments and, if safe, its meaning.
    #[track_caller]
    pub fn assert_harmless(&self, original: &str) {
        let Self { rule, text, .. } = self;
        assert_eq!(llvm::error(text), None, "{rule}:\n{text}");
        let rule = lint::rules::find(rule).unwrap();
        // These rules mend comments.
        if rule.group != document::Group::Lit {
            assert_keeps_comments(original, text);
        }
        if self.is_safe && rule.group == document::Group::Style {
            assert_eq!(optimized(text), optimized(original), "{rule:?}:\n{text}");
        }
    }
}

#[track_caller]
pub(crate) fn assert_keeps_comments(before: &str, after: &str) {
    let comments = |text| syntax::comments(text).map(move |range| text[range].trim_end());
    let mut left = comments(after).counts();
    for comment in comments(before).filter(|it| !syntax::generated::is_generated(it)) {
        let count = left.get_mut(comment).filter(|count| **count > 0);
        *count.unwrap_or_else(|| panic!("{comment:?} was lost:\n{before}\n---\n{after}")) -= 1;
    }
}

/// The program with its dead code, names and unread lanes gone, as LLVM sees it.
fn optimized(text: &str) -> String {
    let project = Project::new().with("a.ll", text);
    let passes = "function(unreachableblockelim,dce),default<O1>,strip-dead-prototypes,strip";
    Run::of(project.program("opt-22").args(["-S", "-passes", passes, "a.ll"])).exits(0).stdout
}
