//! Every command that reads IR reads bitcode.

use std::fs;

use testing::{Project, Run};

use super::samples::{LATE, VALID};

fn assembled(text: &str) -> (Project, Vec<u8>) {
    let project = Project::new().with("a.txt", text);
    Run::of(project.program("llvm-as-22").args(["-disable-verify", "a.txt", "-o", "a.bc"]))
        .exits(0);
    let bytes = fs::read(project.path("a.bc")).unwrap();
    (project, bytes)
}

#[test]
fn from_a_file_and_from_standard_input() {
    let (project, bytes) = assembled(VALID);
    for (command, rest, expected) in [
        ("check", &["--output-format", "json"][..], "[]"),
        ("explain", &["@next", "%next"], "i32"),
        ("opt", &["--passes", "instcombine"], "%next = add i32 %count, 1"),
        ("compile", &["--target", "aarch64-linux-gnu"], "w0, w0, #1"),
        ("run", &["@next", "41"], "42"),
        ("cfg", &["@next"], "digraph"),
    ] {
        for file in ["a.bc", "-"] {
            project.pipe(&[&[command, file], rest].concat(), &bytes).exits(0).prints(expected);
        }
    }
    for command in ["format", "upgrade"] {
        project.pipe(&[command, "-"], &bytes).exits(0).prints(VALID);
    }
}

#[test]
fn its_faults_are_shown_in_its_text() {
    let (project, _) = assembled(LATE);
    project.run(&["check", "a.bc"]).exits(1).prints("error[dominance]").prints("ret i32 %x");
}

#[test]
fn it_is_never_overwritten_with_text() {
    let (project, bytes) = assembled(&VALID.replace("ret i32 %next", "ret i32 0"));
    let run = project.check(&["a.bc", "--select", "all", "--fix", "--unsafe-fixes"]).exits(0);
    assert!(run.json()[0]["code"].is_string() && run.json()[0]["fix"].is_null());
    for command in ["format", "upgrade"] {
        project.run(&[command, "a.bc"]).exits(2).says("bitcode is not rewritten");
    }
    assert_eq!(fs::read(project.path("a.bc")).unwrap(), bytes);
}

#[test]
fn damage_and_a_missing_llvm_are_named() {
    let (project, bytes) = assembled(VALID);
    project.run(&["check", "--no-llvm", "a.bc"]).exits(2).says("only LLVM can read");
    let project = project.with("cut.bc", &bytes[..bytes.len() / 2]);
    project.run(&["check", "cut.bc"]).exits(2).says("cut.bc: cannot read its bitcode");
}
