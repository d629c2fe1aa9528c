//! The examples in each rule's documentation are true.

use document::{Rule, Severity};
use lint::rules;
use rayon::prelude::*;
use testing::{irlens, llvm};

use super::analyse;
use crate::lints::unguarded::{assert_keeps_comments, each_fix};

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
            let (is_bad, complaint) = (kind == "bad", llvm::error(&text));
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
    let has_fixes = |rule: &&Rule| {
        let check = |text: &String| {
            let fixes = each_fix(rule.name, text);
            match rule.severity {
                Severity::Error => {
                    let count = |text| {
                        lint::diagnostics(&analyse(text))
                            .iter()
                            .filter(|it| it.rule == *rule)
                            .count()
                    };
                    fixes
                        .iter()
                        .for_each(|it| assert!(count(&it.text) < count(text), "{}", it.text));
                    fixes.iter().for_each(|it| assert_keeps_comments(text, &it.text));
                    if let [only] = &fixes[..] {
                        assert_eq!(llvm::error(&only.text), None, "{}", only.text);
                    }
                }
                _ => fixes.iter().for_each(|fixed| fixed.assert_harmless(text)),
            }
            fixes.len()
        };
        examples(rule, "bad").iter().map(check).sum::<usize>() > 0
    };
    assert!(rules::all().collect::<Vec<_>>().into_par_iter().filter(has_fixes).count() >= 20);
}
