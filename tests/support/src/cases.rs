//! The files in `analysis/lint/tests/cases`, which carry their expectations.
//!
//! A comment such as `; error: [dominance]` expects that diagnostic on its line. All errors must be
//! expected, and so must the rules of the group that the folder is named for. In the folder `clean`
//! that is every group but `style`.

use std::path::Path;

use document::{Group, Rule, Severity};
use itertools::Itertools;

use crate::Finding;

/// Asserts that the findings of all rules are those expected. `has_run` tells by its name whether a
/// rule could report.
#[track_caller]
pub fn assert_expected(path: &Path, text: &str, found: &[Finding], has_run: impl Fn(&str) -> bool) {
    let folder = path.parent().unwrap().file_name().unwrap();
    let expected = expectations(text).filter(|(_, _, rule)| has_run(rule)).sorted().collect_vec();
    let must_be_expected = |rule: &Rule| {
        rule.severity == Severity::Error
            || folder == rule.group.name()
            || (folder == "clean" && rule.group != Group::Style)
            || expected.iter().any(|(_, _, name)| *name == rule.name)
    };
    let actual = found.iter().filter(|it| must_be_expected(it.rule));
    let actual = actual.map(|it| (it.line, it.rule.severity, it.rule.name)).sorted().collect_vec();
    let missing = expected.iter().filter(|it| !actual.contains(it)).collect_vec();
    let unexpected = actual.iter().filter(|it| !expected.contains(it)).collect_vec();
    let path = path.display();
    assert_eq!(actual, expected, "{path}\n  missing {missing:?}\n  unexpected {unexpected:?}");
}

pub fn expects_error(text: &str) -> bool {
    expectations(text).any(|(_, severity, _)| severity == Severity::Error)
}

/// Whether comments can be added to a case without changing what it means to a rule.
pub fn can_be_littered(text: &str) -> bool {
    !text.contains("RUN:") && !text.contains("irlens:")
}

/// The line, severity and rule of each expectation.
fn expectations(text: &str) -> impl Iterator<Item = (u32, Severity, &str)> {
    let severities = [Severity::Error, Severity::Warning, Severity::Hint];
    text.lines().zip(1..).cartesian_product(severities).flat_map(|((line, number), severity)| {
        let marker = format!(" {}: [", severity.name());
        let rules = line.split(&marker).skip(1).map(|rest| rest.split(']').next().unwrap());
        rules.map(|rule| (number, severity, rule)).collect_vec()
    })
}
