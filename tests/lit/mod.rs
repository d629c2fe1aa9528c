//! Lit tests: what their RUN lines mean, running them and updating them; and pass dumps and machine IR.

mod dumps;
mod editor;
mod flags;
mod functions;
mod machine_ir;
mod meaning;
mod rules;
mod running;

use testing::{Project, Run};

const ADD: &str = "define i32 @f(i32 %a, i32 %b) {\n  %sum = add i32 %a, %b\n  ret i32 %sum\n}\n";
const SCALE: &str = include_str!("../../editors/fixtures/scale.ll");

/// A test with these RUN lines, one on each line of `runs`.
fn with_runs(runs: &str, body: &str) -> String {
    String::from_iter(runs.lines().map(|run| format!("; RUN: {run}\n"))) + body
}

/// Runs `irlens COMMAND a.ll ARGUMENTS…`, where `line` is the command and its arguments.
fn on(text: &str, line: &str) -> Run {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    words.insert(1, "a.ll");
    Project::new().with("a.ll", text).run(&words)
}

/// Each diagnostic of `check`, as its row, its severity and its rule.
fn findings(text: &str, flags: &str) -> Vec<String> {
    on(text, &format!("check --output-format=json {flags}")).findings()
}
