//! `irlens prove`, with the real solver.

mod cases;
mod command;
mod editor;
mod exhaustive;
mod own_fixes;
mod passes;
mod solver;

use serde_json::Value;
use testing::Project;

/// Long enough that a busy machine changes no verdict.
const TIME_LIMIT: &str = "--time-limit=120";

/// The reports of `irlens prove` with these arguments.
#[track_caller]
fn reports(project: &Project, arguments: &[&str]) -> Vec<Value> {
    let run = project.run(&[&["prove", "--output-format=json", TIME_LIMIT], arguments].concat());
    assert!(run.stdout.starts_with('['), "{}", run.stderr);
    run.json().as_array().unwrap().clone()
}

/// The reports on the pairs in a text.
#[track_caller]
fn proved(text: &str) -> Vec<Value> {
    reports(&Project::new().with("a.ll", text), &["a.ll"])
}

/// A pair of functions with one header, in which `F` stands for the name.
fn pair(header: &str, source: &str, target: &str) -> String {
    let function = |name, body| format!("define {} {{\n{body}\n}}\n", header.replace('F', name));
    function("src", source) + &function("tgt", target)
}

fn example(name: &str) -> String {
    testing::read(testing::repository_path(format!("examples/{name}-rewrite.ll")))
}
