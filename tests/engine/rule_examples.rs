//! The examples in each rule's documentation are true.

use analysis::Severity;
use analysis::rules::{self, Rule};
use rayon::prelude::*;

use super::llvm_complaint;
use crate::cli::irlens;

fn examples(rule: &Rule, kind: &str) -> Vec<String> {
    let (documentation, fence) = (rule.documentation(), format!("```llvm,{kind}\n"));
    documentation
        .split(&fence)
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().into())
        .collect()
}

fn reports(rule: &Rule, text: &str) -> bool {
    let run = irlens(&["check", "-", "--select", "all", "--output-format", "json"], text);
    run.json().as_array().unwrap().iter().any(|found| found["code"] == rule.name)
}

#[test]
fn bad_examples_are_reported_and_good_ones_are_not() {
    let failures = rules::all().collect::<Vec<_>>().into_par_iter().flat_map_iter(|rule| {
        let all = ["bad", "good"]
            .into_iter()
            .flat_map(|kind| examples(rule, kind).into_iter().map(move |text| (kind, text)));
        all.filter_map(|(kind, text)| {
            let (is_bad, complaint) = (kind == "bad", llvm_complaint(&text));
            let agrees = complaint.is_some() == (is_bad && rule.severity == Severity::Error);
            (reports(rule, &text) != is_bad || !agrees)
                .then(|| format!("{} ({kind}); LLVM says {complaint:?}\n{text}", rule.name))
        })
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_fixes_of_bad_examples_leave_valid_files() {
    let with_fixes = rules::all().collect::<Vec<_>>().into_par_iter().filter(|rule| {
        examples(rule, "bad").iter().any(|text| {
            let select = format!("verify,{}", rule.name);
            let fixed =
                irlens(&["check", "-", "--select", &select, "--fix", "--unsafe-fixes"], text)
                    .stdout;
            let is_changed = fixed != *text;
            assert!(!is_changed || llvm_complaint(&fixed).is_none(), "{}:\n{fixed}", rule.name);
            is_changed
        })
    });
    assert!(with_fixes.count() >= 10);
}
