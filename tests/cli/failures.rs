//! What stands in the way of a job ends in status 2 and its cause, and stops no other file.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use testing::{Project, Run, executables, irlens};

use super::samples::{FIXABLE, LATE, VALID};

#[test]
fn a_missing_file() {
    let project = Project::new().with("late.ll", LATE);
    let run = project.check(&["gone.ll", "late.ll"]).exits(2);
    assert_eq!(run.says("gone.ll: cannot read it: No such file").places(), ["late.ll:8 dominance"]);
    for command in ["format", "upgrade", "compile"] {
        project.run(&[command, "gone.ll"]).exits(2).says("gone.ll: cannot read it");
    }
}

#[test]
fn files_and_folders_that_may_not_be_read_or_written() {
    let project = Project::new()
        .with("secret.ll", VALID)
        .with("closed/a.ll", VALID)
        .with("frozen.ll", FIXABLE);
    Run::of(project.program("cp").args([&executables::irlens(), "."])).exits(0);
    let allow = |name, mode| fs::set_permissions(project.path(name), Permissions::from_mode(mode));
    for (name, mode) in [("", 0o777), ("secret.ll", 0), ("closed", 0), ("frozen.ll", 0o444)] {
        allow(name, mode).unwrap();
    }
    let mut command = project.program(project.path("irlens"));
    // Permissions do not bind the superuser.
    if rustix::process::geteuid().is_root() {
        command.uid(65534).gid(65534);
    }
    let run = Run::of(command.args(["check", "--no-llvm", "--fix"]));
    allow("closed", 0o700).unwrap();
    run.exits(2)
        .says("secret.ll: cannot read it: Permission denied")
        .says("closed: Permission denied")
        .says("frozen.ll: not fixed: cannot write it: Permission denied");
    project.run(&["check", "--no-llvm", "--fix", "frozen.ll"]).exits(2);
    assert_eq!(project.read("frozen.ll"), FIXABLE);
}

#[test]
fn a_file_over_the_size_limit() {
    let project = Project::new().with("late.ll", LATE);
    File::create(project.path("huge.ll")).unwrap().set_len(5 << 30).unwrap();
    let run = project.check(&[]).exits(2).says("huge.ll: cannot read it: it is over the file size");
    assert_eq!(run.places(), ["late.ll:8 dominance"]);
}

#[test]
fn nesting_past_the_limit() {
    let deep = format!("@g = external global {}i8{}\n", "{".repeat(2000), "}".repeat(2000));
    irlens(&["check", "-"], &deep).exits(2).prints("[nesting-limit]").says("not verified");
    irlens(&["check", "--ignore", "nesting-limit", "-"], &deep).exits(0);
    for command in [&["check", "--select", "ub", "-"][..], &["format", "-"], &["upgrade", "-"]] {
        irlens(command, &deep).exits(2).says("the limit of 400 levels");
    }
}

#[test]
fn the_patch_for_a_file_with_lone_carriage_returns_applies() {
    let project = Project::new().with("a.ll", "@a = global i8 1\r@b  = global i8 2\r");
    project.check(&[]).exits(0);
    project
        .shell("\"$0\" format --diff a.ll | patch --binary -p0 && \"$0\" format --check")
        .exits(0);
}

#[test]
fn no_worker_is_said_once_and_our_own_findings_still_come() {
    let project = Project::new().with("a.ll", LATE).with("b.ll", VALID).with("c.ll", VALID);
    let check = |flags: &[&str]| {
        Run::of(project.command(&["check"]).args(flags).env("IRLENS_LLVM", project.path("gone")))
    };
    let run = check(&[]).exits(2).prints("error[dominance]").says("--no-llvm");
    assert_eq!(run.stderr.matches("LLVM is not available").count(), 1, "{}", run.stderr);
    check(&["--no-llvm", "b.ll"]).exits(0);
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let project = Project::new().with("late.ll", LATE).with("good.ll", VALID);
    for (arguments, status) in [
        (&["check"][..], 1),
        (&["check", "--output-format", "sarif"], 1),
        (&["compile", "good.ll"], 0),
        (&["rule"], 0),
        (&["passes"], 0),
        (&["completions", "zsh"], 0),
    ] {
        let closed = || io::pipe().unwrap().1;
        let run = Run::of(project.command(arguments).stdout(closed())).exits(status);
        assert!(!run.stderr.contains("error:") && !run.stderr.contains("panic"), "{run:?}");
        Run::of(project.command(arguments).stdout(closed()).stderr(closed())).exits(status);
    }
}

#[test]
fn a_report_that_cannot_be_written() {
    let project = Project::new().with("late.ll", LATE);
    project.shell("\"$0\" check >/dev/full").exits(2).says("cannot write to standard output");
}

#[test]
fn bad_usage() {
    irlens(&[], "").exits(2).says("Usage: irlens");
    irlens(&["chekc"], "").exits(2).says("check");
    irlens(&["check", "--output-format", "yaml"], "").exits(2).says("sarif");
}
