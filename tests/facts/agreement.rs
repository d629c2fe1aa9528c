//! Expressions and trip counts are those of `opt -passes='print<scalar-evolution>'`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use testing::{Project, Run};

#[derive(Debug, Default)]
struct Tally {
    expressions: usize,
    recurrences: usize,
    counts: usize,
    /// Expressions that irlens shows only in part.
    cut_short: usize,
    differences: Vec<String>,
}

impl Tally {
    fn compare_file(&mut self, path: &Path) {
        let project = Project::new().with("a.ll", fs::read(path).unwrap());
        let arguments = ["-passes=print<scalar-evolution>", "-disable-output", "a.ll"];
        // On a few of LLVM's own tests, its printing never ends.
        let run = Run::of(project.program("timeout").args(["20", "opt-22"]).args(arguments));
        let printed = if run.status == Some(0) { run.stderr } else { String::new() };
        for part in printed.split("Classifying expressions for: ").skip(1) {
            let (function, part) = part.split_once('\n').unwrap();
            let place = format!("{} {function}", path.display());
            let run = project.run(&["explain", "--output-format", "json", "a.ll", function]);
            match run.status {
                Some(0) => self.compare_function(&place, part, &run.json()),
                _ => self.differences.push(format!("{place}: {}", run.stderr)),
            }
        }
    }

    fn compare_function(&mut self, place: &str, printed: &str, facts: &Value) {
        let find = |list: &str, key: &str, name: &str| {
            let mut all = facts[list].as_array().unwrap().iter();
            all.find(|found| found[key] == name).unwrap_or(&Value::Null)
        };
        let mut name = "";
        for line in printed.lines() {
            if let Some((result, _)) = line.split_once(" = ").filter(|_| line.starts_with("  %")) {
                name = result.trim_start();
            } else if let Some(rest) = line.strip_prefix("  -->  ") {
                let theirs = rest.split(" U: ").next().unwrap();
                let ours = find("values", "name", name)["scev"]["expression"].as_str();
                self.expressions += 1;
                self.recurrences += usize::from(theirs.contains(",+,"));
                self.compare(&format!("{place} {name}"), ours.unwrap_or(name), theirs);
            } else if let Some((header, theirs)) = backedges(line) {
                let ours =
                    find("loops", "header", header)["trip_count"]["backedges_taken"].as_str();
                self.counts += 1;
                self.compare(&format!("{place} {header}"), ours.unwrap_or("unknown"), theirs);
            }
        }
    }

    fn compare(&mut self, place: &str, ours: &str, theirs: &str) {
        if ours.contains('…') {
            self.cut_short += 1;
        } else if ours != theirs {
            self.differences.push(format!("{place}: {ours}, but LLVM has {theirs}"));
        }
    }
}

/// From a line such as `Loop %a: backedge-taken count is i32 9`.
fn backedges(line: &str) -> Option<(&str, &str)> {
    let (header, rest) = line.strip_prefix("Loop ")?.split_once(": ")?;
    let rest = rest.trim_start_matches("<multiple exits> ");
    if rest.starts_with("Unpredictable backedge-taken count") {
        return Some((header, "unknown"));
    }
    let count = rest.strip_prefix("backedge-taken count is ")?;
    let constant = count.strip_prefix('i').and_then(|typed| Some(typed.split_once(' ')?.1));
    Some((header, constant.unwrap_or(count)))
}

#[test]
fn every_kind_of_expression() {
    let mut tally = Tally::default();
    for file in ["../examples/facts.ll", "facts/cases/expressions.ll"] {
        tally.compare_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file));
    }
    assert!(tally.differences.is_empty() && tally.cut_short == 0, "{tally:#?}");
    assert!(tally.recurrences >= 15 && tally.counts >= 6, "{tally:#?}");
}

/// `IRLENS_SCEV_TESTS` names a folder, such as LLVM's `test/Analysis/ScalarEvolution`.
#[test]
#[ignore = "needs a folder of IR"]
fn a_folder() {
    let folder = PathBuf::from(env::var_os("IRLENS_SCEV_TESTS").expect("a folder is named"));
    let mut tally = Tally::default();
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension() == Some("ll".as_ref()))
        .for_each(|path| tally.compare_file(&path));
    println!("{tally:#?}");
    assert!(tally.differences.is_empty() && tally.expressions > 0);
}
