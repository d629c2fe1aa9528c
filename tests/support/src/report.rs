//! Reads the diagnostics that `irlens check` prints as JSON.

use std::path::PathBuf;

use document::Edit;
use serde_json::Value;
use syntax::{TextRange, TextSize};

use crate::{Project, Run};

/// The edits of a diagnostic's fix, if it has one, given the text that was checked.
pub fn edits(text: &str, diagnostic: &Value) -> Option<Vec<Edit>> {
    let offset = |location: &Value| {
        let [row, column] =
            ["row", "column"].map(|key| location[key].as_u64().unwrap() as usize - 1);
        let start: usize = syntax::lines::with_ends(text).take(row).map(str::len).sum();
        let width: usize = text[start..].chars().take(column).map(char::len_utf8).sum();
        TextSize::new((start + width) as u32)
    };
    let edit = |edit: &Value| {
        let range = TextRange::new(offset(&edit["location"]), offset(&edit["end_location"]));
        Edit::replace(range, edit["content"].as_str().unwrap())
    };
    Some(diagnostic["fix"]["edits"].as_array()?.iter().map(edit).collect())
}

/// The errors that the verifier's rules find in files, which have full paths.
pub fn errors(files: &[PathBuf], flags: &[&str]) -> Vec<Value> {
    let project = Project::new();
    let mut command = project.command(&[
        "check",
        "--isolated",
        "--select=verify",
        "--ignore-run-lines",
        "--output-format=json",
    ]);
    let run = Run::of(command.args(flags).args(files));
    assert!(matches!(run.status, Some(0 | 1)), "{}", run.stderr);
    let diagnostics: Vec<Value> = serde_json::from_str(&run.stdout).unwrap();
    diagnostics.into_iter().filter(|diagnostic| diagnostic["severity"] == "error").collect()
}
