//! What irlens does with lit tests, against what their commands do.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use itertools::Itertools;
use oracles::Tally;
use rayon::prelude::*;
use regex::Regex;
use serde_json::json;
use testing::{Client, Project};

use crate::Figure;

static CONTINUATION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\\s*\n.*?RUN:").unwrap());
/// A RUN line that starts with `opt` or `llc`, up to its first pipe.
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(opt|llc) ([^|&]*?)(2>&1 *)?([^|&]*)(\||$)").unwrap());
static OUTPUT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" -o[ =]?(-|[%/]\S*)| 2?> *\S+").unwrap());
static FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^define [^@\n]*@(\w+)\(").unwrap());
static VALUE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^\s+%([\w.]+) = ").unwrap());

/// Compares the preview for one seeded RUN line of each test, where the real command succeeds.
pub fn previews(files: &[PathBuf]) -> Vec<Figure> {
    let results: Vec<_> = files
        .par_iter()
        .filter_map(|path| Some((path, preview(&fs::read_to_string(path).ok()?)?)))
        .collect();
    let name = |path: &PathBuf, notes: &str| {
        format!("{}: {:.160}", path.display(), notes.replace('\n', " "))
    };
    let equal = results.iter().map(|(path, notes)| Some(name(path, notes.as_ref()?))).collect();
    let others = results.iter().filter_map(|(path, notes)| Some((path, notes.as_ref()?)));
    let explained = others.map(|(path, notes)| {
        (!notes.contains("left out") && !notes.contains("is refused")).then(|| name(path, notes))
    });
    vec![
        Figure::new("previews that equal the command's output", equal, 98),
        Figure::new("others that say what was left out", explained.collect(), 100),
    ]
}

/// Gives irlens's notes if its output differs.
fn preview(text: &str) -> Option<Option<String>> {
    let joined = CONTINUATION.replace_all(text, "");
    let lines = joined.lines().filter_map(|line| Some(line.split_once("RUN:")?.1)).zip(1..);
    let lines = lines.filter_map(|(line, number)| Some((COMMAND.captures(line)?, number)));
    let lines = lines.filter(|(found, _)| found[0].split([' ', '<', '|']).contains(&"%s"));
    let (found, number) =
        fastrand::Rng::with_seed(text.len() as u64).choice(lines.collect_vec())?;
    let flags = format!(" {}{}", &found[2], &found[4]).replace("%s", "a.ll");
    let flags = OUTPUT.replace_all(&flags, "").replace("-filetype=null", "");
    let (command, extra) = match &found[1] {
        "opt" => ("opt", "-S"),
        _ if flags.contains("filetype=obj") => ("compile --emit=obj", "-o -"),
        _ => ("compile", "-o -"),
    };
    let project = Project::new().with("a.ll", text);
    let real = project.shell(&format!("timeout 20 {}-22 {flags} {extra} > real", &found[1]));
    let ours = project.shell(&format!("$0 {command} a.ll --run-line={number} > ours"));
    let [expected, actual] = ["real", "ours"].map(|name| fs::read(project.path(name)).ok());
    // The output of an analysis is on standard error.
    let is_printed = |line: &str| ours.stderr.contains(line.trim_end());
    let is_same = actual == expected
        && (!flags.contains("disable-output") || real.stderr.lines().all(is_printed));
    (real.status == Some(0)).then(|| (!is_same || ours.status != Some(0)).then_some(ours.stderr))
}

/// Renames the first function and the first value of each test that passes alone, and runs it again.
pub fn renames(files: &[PathBuf]) -> Vec<Figure> {
    let texts = files.iter().filter_map(|path| Some((path, fs::read_to_string(path).ok()?)));
    let texts = texts.filter(|(_, text)| {
        text.contains("FileCheck") && !text.contains("XFAIL") && !text.contains("REQUIRES")
    });
    let renamed: Vec<_> =
        texts.par_bridge().filter_map(|(path, old)| Some((path, rename(&old)?, old))).collect();
    let project =
        renamed.iter().enumerate().fold(Project::new(), |project, (index, (_, (new, _), old))| {
            project.with(format!("{index}-old.ll"), old).with(format!("{index}-new.ll"), new)
        });
    let failures = project.run(&["test", "--output-format=json"]).json();
    let fails = |index: usize, age: &str| {
        failures
            .as_array()
            .into_iter()
            .flatten()
            .any(|it| it["filename"] == format!("{index}-{age}.ll"))
    };
    let passing =
        renamed.iter().enumerate().filter(|(index, _)| !fails(*index, "old")).collect_vec();
    let tally = |is_good: fn(bool, bool) -> bool| -> Tally {
        let judge =
            |&(index, (path, (_, is_warned), _)): &(usize, &(&PathBuf, (String, bool), String))| {
                (!is_good(!fails(index, "new"), *is_warned)).then(|| path.display().to_string())
            };
        passing.iter().map(judge).collect()
    };
    vec![
        Figure::new(
            "tests that still pass, or get a warning",
            tally(|passes, warned| passes || warned),
            100,
        ),
        Figure::new("tests that still pass", tally(|passes, _| passes), 0),
        Figure::new("tests with no warning", tally(|_, warned| !warned), 0),
    ]
}

/// The new text, and whether the server warned.
fn rename(text: &str) -> Option<(String, bool)> {
    let mut client = Client::launch().env("IRLENS_LOG", "off").without_llvm().start();
    // The client would take `$0` for a cursor.
    client.open(&text.replace("$0", "$__0"));
    for (pattern, name) in [(&FUNCTION, "another_function"), (&VALUE, "another_value")] {
        let file = client.file("test.ll");
        let position = file.position(pattern.captures(file.text())?.get(1)?.start());
        let params = file.params(json!({"position": position, "newName": name}));
        let edit = client.try_request("textDocument/rename", params).ok()?;
        client.apply(&edit);
    }
    client.idle();
    let is_warned = client.notices().iter().any(|notice| notice.contains("old names"));
    Some((client.file("test.ll").text().replace("$__0", "$0"), is_warned))
}
