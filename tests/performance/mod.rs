//! Spills, merged accesses and layout.

mod agreement;
mod editor;
mod layout;
mod merging;
mod random_merges;
mod spills;

use serde_json::Value;

use crate::cli::{Project, Run};

const X86: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub(crate) fn case(name: &str) -> String {
    read(&format!("tests/performance/cases/{name}.ll"))
}

/// The findings of `rules` in the project's `a.ll`, which must be checked in full.
fn findings_in(project: &Project, rules: &str, flags: &[&str]) -> Vec<Value> {
    let arguments = [&["check", "a.ll", "--output-format=json", "--select", rules], flags].concat();
    project.run(&arguments).exits(0).json().as_array().unwrap().clone()
}

fn messages(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["message"].as_str().unwrap()).collect()
}

/// Runs one of LLVM's own programs on `text`.
fn llvm(program: &str, flags: &[&str], text: &str) -> Run {
    let project = Project::new().with("a.ll", text);
    Run::of(project.program(format!("{program}-22")).args(flags).arg("a.ll")).exits(0)
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
