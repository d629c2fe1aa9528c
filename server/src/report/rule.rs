//! A rule's own description.

use document::Rule;
use itertools::Itertools;

/// The first paragraph of a rule's page, on one line.
pub(crate) fn summary(rule: &Rule) -> String {
    rule.documentation().lines().take_while(|line| !line.is_empty()).join(" ")
}

/// Markdown in which each example says whether it is reported, as a fence's tag is not shown.
pub(crate) fn page(rule: &Rule) -> String {
    rule.documentation()
        .replace("```llvm,bad\n", "```llvm\n; Reported:\n")
        .replace("```llvm,good\n", "```llvm\n; Not reported:\n")
}
