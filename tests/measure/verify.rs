//! Whether irlens reports an error exactly where `llvm-as` rejects a file.

use std::collections::HashMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use rayon::prelude::*;
use regex::bytes::Regex;
use serde_json::Value;
use testing::{llvm, report};

use crate::Figure;
use crate::upgrade::is_passing_test;

/// A range of more lines than this does not point anywhere in particular.
const MAX_LINES: u64 = 5;
const FILES_PER_RUN: usize = 500;

static SPLIT_FILE: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?-u)RUN:.*split-file").unwrap());

struct Verdict<'a> {
    path: &'a Path,
    /// The message of `llvm-as`, if it rejects the file.
    error: Option<String>,
    /// Whether the file passed as a test of its own release. If so, the fault is its age, which
    /// has no one place.
    is_passing_test: bool,
}

impl<'a> Verdict<'a> {
    /// The verdict of `llvm-as`, which has none on a file that holds several.
    fn of(path: &'a Path) -> Option<Self> {
        let text = fs::read(path).unwrap();
        let is_passing_test = is_passing_test(&text);
        (!SPLIT_FILE.is_match(&text)).then(|| Self {
            path,
            error: llvm::error(&text),
            is_passing_test,
        })
    }

    /// The line of a parse error. The verifier gives none.
    fn line(&self) -> Option<u64> {
        let error = self.error.as_ref()?.lines().find(|line| line.contains(": error: "))?;
        error.split_once("a.ll:")?.1.split(':').next()?.parse().ok()
    }

    fn describe(&self) -> String {
        let error = self.error.iter().flat_map(|it| it.lines()).take(2).join(" ");
        format!("{}: {error:.200}", self.path.display())
    }
}

pub fn measure(files: &[PathBuf]) -> Vec<Figure> {
    let verdicts: Vec<Verdict> = files.par_iter().filter_map(|path| Verdict::of(path)).collect();
    let (valid, rejected): (Vec<_>, Vec<_>) = verdicts.iter().partition(|it| it.error.is_none());
    let (with_llvm, alone) = (errors(files, &[]), errors(files, &["--no-llvm"]));

    let false_error = |verdict: &&Verdict| {
        let first = &with_llvm.get(verdict.path).or(alone.get(verdict.path))?[0];
        Some(format!(
            "{}:{}: {}",
            verdict.path.display(),
            first["location"]["row"],
            first["message"]
        ))
    };
    let missed =
        |verdict: &&Verdict| (!with_llvm.contains_key(verdict.path)).then(|| verdict.describe());
    let misplaced = |verdict: &&Verdict| {
        let mut ranges = with_llvm.get(verdict.path).into_iter().flatten().filter_map(lines);
        let is_placed = ranges.any(|lines| verdict.line().is_none_or(|line| lines.contains(&line)));
        (!is_placed).then(|| verdict.describe())
    };
    let (parser, verifier): (Vec<&Verdict>, Vec<_>) =
        rejected.iter().filter(|it| !it.is_passing_test).partition(|it| it.line().is_some());
    vec![
        Figure::new("valid files with no error", valid.iter().map(false_error).collect(), 100),
        Figure::new("rejected files with an error", rejected.iter().map(missed).collect(), 100),
        Figure::new("parse errors on LLVM's line", parser.iter().map(misplaced).collect(), 95),
        Figure::new("verifier errors with a place", verifier.iter().map(misplaced).collect(), 95),
    ]
}

/// The errors of each file that has any.
fn errors(files: &[PathBuf], flags: &[&str]) -> HashMap<PathBuf, Vec<Value>> {
    let errors = files.chunks(FILES_PER_RUN).flat_map(|files| report::errors(files, flags));
    errors.into_group_map_by(|error| error["filename"].as_str().unwrap().into())
}

/// The lines that an error points at, and the next: LLVM often blames the token after the fault.
fn lines(error: &Value) -> Option<RangeInclusive<u64>> {
    let [first, last] = ["location", "end_location"].map(|key| error[key]["row"].as_u64().unwrap());
    let is_placed = last > 1 || error["end_location"]["column"] != 1;
    (is_placed && last - first < MAX_LINES).then_some(first..=last + 1)
}
