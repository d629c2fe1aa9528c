//! Every hazard through every command that reads IR.

use super::{FOLDER, LIMITS, assert_unread, contents, first_function, hazards};
use crate::cli::{Project, Run};

/// Runs `command`, in which `FILE` and `@` stand for each hazard and its first function, and
/// returns all that was printed.
fn survive(command: &str) -> String {
    let files = hazards();
    let project =
        files.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    let mut printed = String::new();
    for (name, text) in &files {
        let arguments = command.split(' ').map(|word| match word {
            "FILE" => name,
            "@" => first_function(text),
            word => word,
        });
        let mut command = project.command(&[]);
        let run = Run::of(command.args(arguments).envs(LIMITS).env("TMPDIR", project.path("")));
        let is_clear = run.status == Some(0) || !run.stderr.is_empty();
        let is_our_bug = ["panicked", "a bug", "Usage:"].iter().any(|it| run.stderr.contains(it));
        let is_orderly = matches!(run.status, Some(0..=2)) && !is_our_bug;
        assert!(is_clear && is_orderly, "{name}: {:?}: {}", run.status, run.stderr);
        printed.extend([run.stdout, run.stderr]);
    }
    assert!(contents(&project.path("")) == files, "a file was written");
    printed
}

#[test]
fn check() {
    assert_unread(&survive("check FILE --select all --diff --unsafe-fixes"));
}

#[test]
fn format_and_upgrade() {
    assert_unread(&survive("format FILE --diff"));
    assert_unread(&survive("upgrade FILE --diff"));
}

#[test]
fn explain_and_cfg() {
    assert_unread(&survive("explain FILE @"));
    assert_unread(&survive("cfg FILE @"));
}

#[test]
fn opt() {
    assert_unread(&survive("opt FILE --passes default<O2>"));
    assert_unread(&survive("opt FILE --passes insert-gcov-profiling"));
}

#[test]
fn compile() {
    assert_unread(&survive("compile FILE --emit obj"));
}

#[test]
fn run() {
    survive("run FILE @ --time-limit 1");
}

#[test]
fn reduce() {
    survive("reduce FILE --keep crash --time-limit 1 -o /dev/null");
}

#[test]
fn each_death_of_the_parser_is_explained_and_the_other_files_are_checked() {
    let project = Project::new().with("z.ll", "@g = common global i32 1\n");
    let files = ["abort-debuginfo", "huge-splat", "old-intrinsic-bad-args"];
    let files = files.map(|name| format!("{FOLDER}/parse-{name}.ll"));
    Run::of(project.command(&["check", "--output-format", "concise", "z.ll"]).args(files))
        .exits(2)
        .prints("parse-abort-debuginfo.ll:2:16: error[dominance]")
        .says("parse-huge-splat.ll: not verified: LLVM reached the memory limit")
        .prints("parse-old-intrinsic-bad-args.ll:1:14: error[llvm-crash]")
        .prints("z.ll:1:1: error[llvm-verifier]");
}
