//! Expressions and trip counts are those of `opt -passes='print<scalar-evolution>'`.

use serde_json::Value;
use testing::{Project, Run};

use crate::Tally;

#[derive(Debug, Default)]
pub struct Comparison {
    /// The expressions and trip counts that irlens shows whole.
    pub tally: Tally,
    pub recurrences: usize,
    pub trip_counts: usize,
    /// The number of expressions that irlens shows only in part.
    pub cut_short: usize,
}

impl Comparison {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        let (project, mut comparison) = (Project::new().with("a.ll", text), Self::default());
        let arguments = ["-passes=print<scalar-evolution>", "-disable-output", "a.ll"];
        // On a few of LLVM's own tests, its printing never ends.
        let run = Run::of(project.program("timeout").args(["20", "opt-22"]).args(arguments));
        let printed = if run.status == Some(0) { run.stderr } else { String::new() };
        for part in printed.split("Classifying expressions for: ").skip(1) {
            let (function, part) = part.split_once('\n').unwrap();
            let run = project.run(&["explain", "--output-format", "json", "a.ll", function]);
            match run.status {
                Some(0) => comparison.compare_function(function, part, &run.json()),
                _ => comparison.tally.add(Some(format!("{function}: {}", run.stderr))),
            }
        }
        comparison
    }

    fn compare_function(&mut self, function: &str, printed: &str, facts: &Value) {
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
                self.recurrences += usize::from(theirs.contains(",+,"));
                self.compare(&format!("{function} {name}"), ours.unwrap_or(name), theirs);
            } else if let Some((header, theirs)) = backedges(line) {
                let ours =
                    find("loops", "header", header)["trip_count"]["backedges_taken"].as_str();
                self.trip_counts += 1;
                self.compare(&format!("{function} {header}"), ours.unwrap_or("unknown"), theirs);
            }
        }
    }

    fn compare(&mut self, subject: &str, ours: &str, theirs: &str) {
        if ours.contains('…') {
            self.cut_short += 1;
        } else {
            self.tally
                .add((ours != theirs).then(|| format!("{subject}: {ours}, but LLVM has {theirs}")));
        }
    }
}

/// The loop and its count, from a line such as `Loop %a: backedge-taken count is i32 9`.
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
