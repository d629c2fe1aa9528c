//! A solver that is missing or misbehaves.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use testing::{Project, Run};

use super::example;

/// Proves an example with a script of `sh` for the solver.
fn with_solver(script: &str, rewrite: &str, time_limit: &str) -> Run {
    let project =
        Project::new().with("a.ll", example(rewrite)).with("z3", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.path("z3"), fs::Permissions::from_mode(0o755)).unwrap();
    Run::of(
        project
            .command(&["prove", "a.ll", "--time-limit", time_limit])
            .env("IRLENS_Z3", project.path("z3")),
    )
}

/// A script that answers each batch of commands with `answer`, and a request for values with `values`.
fn answering(answer: &str, values: &str) -> String {
    format!(
        "while read -r line; do case $line in
           '(check-sat'*) echo '{answer}' ;; '(eval'*) echo '{values}' ;; '(echo'*) echo irlens-end ;;
         esac; done"
    )
}

#[test]
fn a_failing_solver_gives_unknown() {
    for (script, time_limit, reason) in [
        ("sleep 600", "1", "the time limit of 1 s was reached"),
        ("echo unsat; sleep 600", "1", "the time limit of 1 s was reached"),
        (&answering("unknown", ""), "60", "the time limit"),
        ("kill -SEGV $$", "60", "the solver died"),
        ("echo unsat", "60", "the solver died"),
        ("yes unsat", "60", "the solver prints without end"),
        ("echo 'out of memory' >&2", "60", "the memory limit of 4096 MiB"),
        (&answering("banana", ""), "60", "makes no sense: \"banana\""),
        (&answering("(error \"x\")\nunsat", ""), "60", "makes no sense"),
        (&answering("sat", "#x"), "60", "makes no sense"),
    ] {
        with_solver(script, "right", time_limit).exits(2).prints(": unknown: ").prints(reason);
    }
}

#[test]
fn a_false_counterexample_does_not_survive_its_replay() {
    // The values are those of no input in particular: a leading 1, and as many zeros as were asked for.
    let script = r##"exec python3 -uc '
import re, sys
for line in sys.stdin:
    if line.startswith("(check-sat"): print("sat")
    if "(concat #b1" in line: print("#b1" + "0" * sum(1 if it else 32 for it in re.findall(r"(\(ite )?t\d+", line)))
    if line.startswith("(echo"): print("irlens-end")
'"##;
    with_solver(script, "right", "60").exits(2).prints("the interpreter sees no difference");
}

#[test]
fn a_missing_solver_is_to_be_installed() {
    let project = Project::new().with("a.ll", example("right"));
    let run = Run::of(project.command(&["prove", "a.ll"]).env("IRLENS_Z3", project.path("absent")));
    run.exits(2).prints("pip install z3-solver");
}

#[test]
fn corner_values_need_no_solver() {
    with_solver("exit 1", "wrong", "60").exits(1).prints("because of `nsw`");
}

#[test]
fn the_solver_has_the_workers_limit_on_memory() {
    let script = "read -r _; echo \"$(ulimit -v) KiB\"; echo irlens-end; sleep 600";
    with_solver(script, "right", "60").exits(2).prints("4194304 KiB");
}
