//! Files that crash or hang LLVM, or make it touch other files, through every command.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Project, Run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/hazards");

fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| (path.file_name().unwrap().into(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn hazards() -> BTreeMap<PathBuf, String> {
    let deep = 20_000;
    let types = format!("@g = external global {}i8{}", "{".repeat(deep), "}".repeat(deep));
    let tuples = format!("!0 = {}{}", "!{".repeat(deep), "}".repeat(deep));
    let links: String = (0..deep).map(|n| format!("!{n} = !{{!{}}}\n", n + 1)).collect();
    let chain = format!("!named = !{{!0}}\n{links}!{deep} = !{{}}");
    let mut files = contents(Path::new(FOLDER));
    for text in files.values_mut() {
        // A worker runs in an empty folder, where only a whole path could reach the canary.
        *text = text.replace("canary.txt", &format!("{FOLDER}/canary.txt"));
    }
    for (name, text) in [("types.ll", types), ("tuples.ll", tuples), ("chain.ll", chain)] {
        files.insert(name.into(), format!("define void @f() {{\n  ret void\n}}\n{text}\n"));
    }
    files
}

/// Runs `command`, in which `FILE` and `@` stand for each hazard and its first function, and
/// returns all that was printed.
fn survives(command: &str) -> String {
    let files = hazards();
    let project =
        files.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    let mut printed = String::new();
    for (name, text) in files.iter().filter(|(name, _)| *name != Path::new("canary.txt")) {
        let header = text.lines().find(|line| line.starts_with("define")).unwrap_or("@f(");
        let function = header[header.find('@').unwrap()..].split('(').next().unwrap();
        let arguments = command.split(' ').map(|word| match word {
            "FILE" => name.to_str().unwrap(),
            "@" => function,
            word => word,
        });
        let limits = [("IRLENS_TIME_LIMIT", "1"), ("IRLENS_MEMORY_LIMIT", "1024")];
        let run = Run::of(project.command(&[]).args(arguments).envs(limits));
        let is_clear = run.status == Some(0) || !run.stderr.is_empty();
        let is_orderly = matches!(run.status, Some(0..=2)) && !run.stderr.contains("panicked");
        assert!(is_clear && is_orderly, "{name:?}: {:?}: {}", run.status, run.stderr);
        printed.extend([run.stdout, run.stderr]);
    }
    assert!(contents(&project.path("")) == files, "a file was written");
    printed
}

fn survives_and_reads_nothing(command: &str) {
    let canary = fs::read_to_string(Path::new(FOLDER).join("canary.txt")).unwrap();
    assert!(!survives(command).contains(canary.trim()));
}

#[test]
fn check() {
    survives_and_reads_nothing("check FILE --select all --diff --unsafe-fixes");
}

#[test]
fn format_and_upgrade() {
    survives_and_reads_nothing("format FILE --diff");
    survives_and_reads_nothing("upgrade FILE --diff");
}

#[test]
fn explain_and_cfg() {
    survives_and_reads_nothing("explain FILE @");
    survives_and_reads_nothing("cfg FILE @");
}

#[test]
fn opt() {
    survives_and_reads_nothing("opt FILE --passes default<O2>");
}

#[test]
fn compile_and_run() {
    survives("compile FILE --emit obj -o /dev/null");
    survives("run FILE @");
}

#[test]
fn a_parser_that_dies_leaves_the_other_files_checked() {
    let project = Project::new().with("z.ll", super::samples::CLASH);
    let parse = |name: &str| format!("{FOLDER}/parse-{name}.ll");
    let files = ["abort-debuginfo", "huge-splat", "old-intrinsic-bad-args"].map(parse);
    let mut command = project.command(&["check", "--output-format", "concise", "z.ll"]);
    let run = Run::of(command.args(&files).env("IRLENS_MEMORY_LIMIT", "1024"));
    let printed = format!("{}{}", run.stdout, run.stderr);
    assert!(files.iter().all(|file| printed.contains(file)), "{printed}");
    run.prints("z.ll:1:");
}
