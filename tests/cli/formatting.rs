//! The files that `format` must leave alone.

use testing::{Project, irlens};

const LOOSE: &str = "define void @f()   {\nret void\n}\n";

#[test]
fn a_file_that_is_not_ir_is_never_formatted() {
    let markdown = format!("# Notes\n\n{LOOSE}");
    for text in [include_str!("cases/machine-ir.mir"), &markdown] {
        let project = Project::new().with("a.ll", text);
        project.run(&["format", "a.ll"]).exits(2).says("does not start as LLVM IR does");
        assert_eq!(project.read("a.ll"), text);
    }
}

#[test]
fn a_test_that_names_its_lines_or_columns_is_left_alone() {
    let test = |line: &str| format!("; RUN: not opt %s 2>&1 | FileCheck %s\n; {line}\n{LOOSE}");
    for line in [
        "CHECK: [[@LINE+1]]:3: error",
        "CHECK: <stdin>:4:1: error",
        "CHECK: {{.*}}:4:1: error",
        "CHECK-NEXT:    ^",
        "RUN: sed 's/()   {/() cold {/' %s | opt",
        "RUN: cat %s | head -3",
    ] {
        let run = irlens(&["format", "-"], test(line)).exits(0).says("left as it is");
        assert_eq!(run.stdout, test(line));
    }
    let plain = test("CHECK: ret void");
    assert_ne!(irlens(&["format", "-"], &plain).exits(0).stdout, plain);
}

#[test]
fn lone_carriage_returns_give_the_same_layout() {
    let text = format!("; a comment\n\n\n{LOOSE}");
    let format = |text: String| irlens(&["format", "-"], text).exits(0).stdout;
    assert_eq!(format(text.replace('\n', "\r")), format(text).replace('\n', "\r"));
}

#[test]
fn an_item_on_the_line_of_a_broken_one_is_formatted_once() {
    let format = |text: &str| irlens(&["format", "-"], text).stdout;
    for broken in ["define void @f() {\n  store i64 0,", "@g = global i64"] {
        let once = format(&format!("{broken} target triple = \"x86_64\"\n"));
        assert!(once.ends_with("\ntarget triple = \"x86_64\"\n"), "{once}");
        assert_eq!(format(&once), once);
    }
}
