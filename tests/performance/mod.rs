//! Spills and merged accesses.

mod agreement;
mod editor;
mod merging;
mod random_merges;
mod spills;

use serde_json::Value;
use testing::{Project, read};

const X86: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";

pub(crate) fn case(name: &str) -> String {
    read(format!("tests/performance/cases/{name}.ll"))
}

/// The findings of `rules` in the project's `a.ll`, which must be checked in full.
fn findings_in(project: &Project, rules: &str, flags: &[&str]) -> Vec<Value> {
    let arguments = [&["check", "a.ll", "--output-format=json", "--select", rules], flags].concat();
    project.run(&arguments).exits(0).json().as_array().unwrap().clone()
}

fn messages(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["message"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
