//! Passes, compiling, running, graphs and reducing, against LLVM's own programs.

mod agreement;
mod apply;
mod compile;
mod editor;
mod fidelity;
mod graph;
mod hazards;
mod old;
mod opt;
mod reduce;
mod run;

use std::fs;
use std::path::{Path, PathBuf};

use testing::{Project, Run};

/// A path under `tests/`.
fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// Runs `irlens COMMAND a.ll ARGUMENTS…`, where `line` is the command and its arguments.
fn on(text: impl AsRef<[u8]>, line: &str) -> Run {
    in_project(&Project::new().with("a.ll", text), line)
}

fn in_project(project: &Project, line: &str) -> Run {
    let mut words: Vec<&str> = line.split(' ').collect();
    words.insert(1, "a.ll");
    project.run(&words)
}
