//! The selected rules that could not check all of a file.

use document::Document;
use document::Group;
use document::Rule;
use document::Severity;
use document::wording::counted;
use document::wording::listed;
use document::wording::quote;
use itertools::Itertools;
use protocol::request::Failure;
use syntax::TextRange;

use crate::llvm_lints::SkippedRule;

/// A part of a file that a selected rule did not check.
pub struct Gap {
    pub message: String,
    /// The most severe diagnostic that the gap could hide.
    pub severity: Severity,
}

pub(super) fn find(document: &Document, skipped: &[SkippedRule], has_error: bool) -> Vec<Gap> {
    // LLVM refuses a function that uses a broken item, whose error says all there is to say.
    let skipped =
        skipped.iter().filter(|it| !(has_error && matches!(it.cause, Failure::Refused(_))));
    let by_rule = skipped.into_group_map_by(|skipped| skipped.rule.name);
    let by_rule = by_rule.into_values().sorted_by_key(|all| all[0].rule.name).map(|all| {
        let functions = describe(document, &all.iter().map(|it| it.function).collect_vec());
        let (rule, cause) = (all[0].rule, all[0].cause.summary());
        Gap {
            message: format!("`{}` did not check {functions}: {cause}", rule.name),
            severity: if document.follows_run_lines() {
                Severity::Hint
            } else {
                document.options().severity_of(rule)
            },
        }
    });
    by_rule.chain(unreported_errors(document)).collect()
}

/// The gap that items with errors leave, if no rule of the verifier is selected to report them.
fn unreported_errors(document: &Document) -> Option<Gap> {
    let rules = || document.options().rules.iter();
    if rules().any(|rule| rule.group == Group::Verify) {
        return None;
    }
    let lints: Vec<&Rule> = rules().filter(|rule| rule.group != Group::Lit).collect();
    let severity = lints.iter().map(|rule| document.options().severity_of(rule)).min()?;
    let items = document.modules().flat_map(|module| module.items());
    let broken = items.filter(|item| !item.is_valid()).map(|item| item.range()).collect_vec();
    let message = || {
        format!(
            "no rule checked {}, for errors that `--extend-select verify` shows",
            describe(document, &broken)
        )
    };
    (!broken.is_empty()).then(|| Gap { message: message(), severity })
}

/// Names `items`, as in "`@f` and 2 more items".
fn describe(document: &Document, items: &[TextRange]) -> String {
    let start = items[0].start();
    let name = document.context_at(start).and_then(|context| context.item.name().map(quote));
    let first = name.unwrap_or_else(|| format!("line {}", document.line_of(start) + 1));
    let others = (items.len() > 1).then(|| counted(items.len() - 1, "more item"));
    listed(&[first].into_iter().chain(others).collect_vec(), "and")
}
