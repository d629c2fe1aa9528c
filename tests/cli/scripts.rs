//! `scripts/setup`, on a mock of a new machine, and the GitHub Action's check.

use std::{env, fs};

use testing::{Project, Run, executables};

use super::samples::{LATE, VALID, WARNED};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts");

/// Runs `scripts/setup build` with no LLVM, and with `mocks`, lines of `sh`, as the only other
/// programs beside the basic ones.
fn setup(mocks: &[(&str, &str)]) -> Run {
    let add = |project: Project, (name, line): &(&str, &str)| {
        project.with(format!("mocks/{name}"), format!("#!/bin/sh\n{line}\n"))
    };
    let machine = [("cargo", "echo cargo 1.200.0"), ("id", "echo 0"), ("uname", "echo Linux")];
    // Copied by another process, as a file that any thread's child holds open cannot be run.
    machine.iter().chain(mocks).fold(Project::new(), add).shell(&format!(
        "mkdir bin; install mocks/* bin; \
         for name in bash cut dirname env head sed sort; do ln -s \"$(command -v $name)\" bin; done; \
         PATH=$PWD/bin LLVM_SYS_221_PREFIX=$PWD CI= '{SCRIPTS}/setup' build"
    ))
}

#[test]
fn setup_announces_and_installs_only_what_is_missing() {
    let run = setup(&[("c++", ""), ("apt-get", "echo \"apt-get $*\""), ("apt-cache", "")]);
    let run = run.exits(0).says("Installing with apt-get: llvm-22-dev\n");
    assert_eq!(run.says("install -y --no-install-recommends llvm-22-dev\n").stdout, "");
}

#[test]
fn setup_says_what_is_needed_where_it_cannot_install() {
    setup(&[("apt-get", ""), ("id", "echo 1000")]).exits(2).says("apt-get install g++ llvm-22-dev");
    setup(&[]).exits(2).says("g++ llvm-22-dev").says("this system's package manager");
    setup(&[("uname", "echo Darwin")]).exits(2).says("brew install llvm@22");
    setup(&[("cargo", "echo cargo 1.9.0")]).exits(2).says("rustup update");
}

#[test]
fn setup_adds_no_package_source_unasked() {
    setup(&[("apt-get", ""), ("apt-cache", "exit 100")])
        .exits(2)
        .says("Add the LLVM 22 repository");
}

#[test]
fn the_action_annotates_writes_sarif_and_runs_no_input() {
    let project = Project::new()
        .with("my ir/late.ll", LATE)
        .with("$(touch ran).ll", VALID)
        .with("warned.ll", WARNED);
    let folder = executables::folder();
    let path = format!("{}:{}", folder.display(), env::var("PATH").unwrap());
    let action = |paths, flags| {
        let inputs =
            [("INPUT_PATHS", paths), ("INPUT_FLAGS", flags), ("INPUT_SARIF_FILE", "a.sarif")];
        Run::of(project.program(format!("{SCRIPTS}/action")).env("PATH", &path).envs(inputs))
    };
    action("my ir\n$(touch ran).ll\n", "")
        .exits(1)
        .prints("file=my ir/late.ll,line=8")
        .says("2 files");
    assert!(project.read("a.sarif").contains("my%20ir/late.ll"));
    assert!(!fs::exists(project.path("ran")).unwrap());
    action("warned.ll", "").exits(0);
    let compare = [
        ("INPUT_PATHS", "warned.ll"),
        ("INPUT_COMPARE_OLD", "old.ll"),
        ("INPUT_COMPARE_NEW", "warned.ll"),
        ("INPUT_COMPARE_FLAGS", "--max-growth findings=0"),
        ("GITHUB_STEP_SUMMARY", "summary.md"),
    ];
    std::fs::write(project.path("old.ll"), "").unwrap();
    Run::of(project.program(format!("{SCRIPTS}/action")).env("PATH", &path).envs(compare)).exits(1);
    assert!(project.read("summary.md").contains("1 finding came"));
    action("./a.sarif", "").exits(2).prints("would overwrite");
    action("warned.ll", "--select all\n--fail-on warning").exits(1);
}
