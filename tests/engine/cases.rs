//! Runs the files under `cases`. A comment such as `; error: [dominance]` on a line expects that
//! diagnostic there. Rules of the folder's own group, and all errors, must be expected.

use std::path::Path;

use itertools::Itertools;
use lint::rules;
use rayon::prelude::*;
use testing::{irlens, llvm};

#[test]
fn each_case_gets_what_it_expects() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/engine/cases");
    let files = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|it| it == "ll")).collect_vec();
    assert!(!files.is_empty());
    let failures: Vec<String> = files.par_iter().filter_map(|path| failure(path)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn failure(path: &Path) -> Option<String> {
    let text = std::fs::read_to_string(path).unwrap();
    let group = path.parent().unwrap().file_name().unwrap().to_str().unwrap();
    let expected = expectations(&text);
    let run = irlens(&["check", "-", "--select", "all", "--output-format", "json"], &text);
    let field = |found: &serde_json::Value, name: &str| found[name].as_str().unwrap().to_owned();
    let actual = run.json().as_array().unwrap().clone().into_iter().map(|found| {
        (
            found["location"]["row"].as_u64().unwrap(),
            field(&found, "severity"),
            field(&found, "code"),
        )
    });
    let counts = |(_, severity, rule): &(u64, String, String)| {
        severity == "error"
            || rules::find(rule).unwrap().group.name() == group
            || expected.iter().any(|it| it.2 == *rule)
    };
    let actual = actual.filter(counts).sorted().collect_vec();
    let name = path.display();
    if actual != expected {
        let missing = expected.iter().filter(|it| !actual.contains(it)).collect_vec();
        let extra = actual.iter().filter(|it| !expected.contains(it)).collect_vec();
        return Some(format!(
            "{name}\n  missing {missing:?}\n  unexpected {extra:?}\n  all {actual:?}"
        ));
    }
    let (complaint, has_error) = (llvm::error(&text), expected.iter().any(|it| it.1 == "error"));
    if !has_error {
        // LLVM's verdict would overrule a false error of our own.
        irlens(&["check", "-", "--no-llvm"], &text).exits(0);
    }
    (complaint.is_some() != has_error && !text.contains("split-file"))
        .then(|| format!("{name}: LLVM disagrees: {complaint:?}"))
}

fn expectations(text: &str) -> Vec<(u64, String, String)> {
    let mut expected = Vec::new();
    for (line, row) in text.lines().zip(1..) {
        for severity in ["error", "warning", "hint"] {
            let rules = line
                .split(&format!(" {severity}: ["))
                .skip(1)
                .map(|rest| rest.split(']').next().unwrap().to_owned())
                .collect_vec();
            expected.extend(rules.into_iter().map(|rule| (row, severity.to_owned(), rule)));
        }
    }
    expected.into_iter().sorted().collect()
}
