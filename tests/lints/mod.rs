//! The rules with LLVM at hand. The tests that need no worker are in `analysis/lint/tests`.

mod cases;
mod comments;
mod dumps;
mod editor;
mod rule_examples;
mod triples;

use serde_json::Value;
use testing::{Finding, FixedText, irlens, report};

fn check(selection: &str, text: &str) -> Vec<Finding> {
    let finding = |diagnostic: &Value| {
        let rule = lint::rules::find(diagnostic["code"].as_str().unwrap()).unwrap();
        // With no release set, later syntax is only a warning.
        let severity = if rule.name == "new-syntax" { "warning" } else { rule.severity.name() };
        assert_eq!(diagnostic["severity"], severity);
        let is_safe = diagnostic["fix"]["applicability"] == "safe";
        let edits = report::edits(text, diagnostic);
        Finding {
            line: diagnostic["location"]["row"].as_u64().unwrap() as u32,
            rule,
            fixed: edits.map(|edits| FixedText::new(rule, is_safe, text, &edits)),
        }
    };
    let run = irlens(&["check", "-", "--select", selection, "--output-format", "json"], text);
    run.json().as_array().unwrap().iter().map(finding).collect()
}

/// What each fix of the selected rules makes of `text`, by itself.
fn each_fix(selection: &str, text: &str) -> Vec<FixedText> {
    check(selection, text).into_iter().filter_map(|found| found.fixed).collect()
}
