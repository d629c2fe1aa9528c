//! Spills, merged accesses, GPU kernels and the report.

mod agreement;
mod editor;
mod gpu;
mod huge_aggregates;
mod merging;
mod random_merges;
mod report;
mod source_terms;
mod spills;
mod warps;
mod whole_function;

use serde_json::Value;
use testing::{Project, read};

const X86: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";

pub(crate) fn case(name: &str) -> String {
    read(format!("tests/performance/cases/{name}.ll"))
}

/// A project with a source file, and `a.ll`, which clang has made of it with `-O2` and `flags`.
fn compiled(name: &str, source: &str, flags: &str) -> Project {
    let project = Project::new().with(name, source);
    project.execute(&format!("clang-22 -O2 -w -S -emit-llvm -o a.ll {flags} {name}")).exits(0);
    project
}

/// [`compiled`], for one of the cases and for x86-64 unless the flags name a GPU.
fn compiled_case(name: &str, flags: &str) -> Project {
    compiled(
        name,
        &read(format!("tests/performance/cases/{name}")),
        &format!("--target=x86_64-linux-gnu {flags}"),
    )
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
