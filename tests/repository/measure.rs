//! The measurements count what they say, on files whose figures are known.

use testing::{Project, Run, executables, read};

fn measure(project: &Project, measurement: &str) -> Run {
    let mut command = project.program(env!("CARGO_BIN_EXE_measure"));
    Run::of(command.args([measurement, "."]).env("IRLENS_EXECUTABLES", executables::folder()))
}

#[test]
fn verify_counts_each_kind_of_file() {
    let project = Project::new()
        .with("valid.ll", "@a = global i8 0\n")
        .with("deep/parser.ll", "\n@a = global i8 ?\n")
        .with("verifier.ll", "\n@a = common global i8 1\n");
    measure(&project, "verify")
        .exits(0)
        .prints("valid files with no error: 1 of 1")
        .prints("rejected files with an error: 2 of 2")
        .prints("parse errors on LLVM's line: 1 of 1")
        .prints("verifier errors with a place: 1 of 1");
}

#[test]
fn upgrade_fails_below_its_bound() {
    let old = "; RUN: opt %s\ndefine void @f(i8* %p) {\n  load i8* %p\n  ret void\n}\n";
    let project = Project::new().with("old.ll", old);
    measure(&project, "upgrade").exits(0).prints("1 of 1");
    let project = project.with("broken.ll", old.replace("load", "lod"));
    measure(&project, "upgrade").exits(1).prints("1 of 2").prints("broken.ll").says("90%");
}

#[test]
fn fixes_and_merges_are_counted() {
    let project = Project::new().with("a.ll", read("examples/coalescing.ll"));
    measure(&project, "fixes").exits(0);
    measure(&project, "coalescing").exits(0).prints("3 of 3");
}

#[test]
fn previews_and_renames_are_counted() {
    let project = Project::new().with("a.ll", read("editors/fixtures/scale.ll"));
    measure(&project, "run-lines").exits(0).prints("the command's output: 1 of 1");
    measure(&project, "renames").exits(0).prints("tests that still pass: 1 of 1");
}

#[test]
fn nothing_to_measure_is_no_success() {
    measure(&Project::new().with("a.ll", ""), "scev").exits(2).says("nothing to measure");
}
