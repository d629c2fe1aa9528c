//! LLVM's verdict, and the workers that give it.

mod agreement;
mod places;
mod workers;

use serde_json::Value;

use crate::cli::Project;

/// The rules that report LLVM's findings. Selected alone, they leave none to our own engine.
const LLVM_RULES: &str = "llvm-parser,llvm-verifier,llvm-crash,broken-debug-info";

#[derive(Debug)]
struct Found {
    code: String,
    severity: String,
    row: usize,
    message: String,
    /// The text that is underlined.
    marked: String,
}

fn check(text: impl AsRef<[u8]>, flags: &[&str]) -> Vec<Found> {
    let arguments = [&["check", "a.ll", "--output-format", "json"], flags].concat();
    let report = Project::new().with("a.ll", &text).run(&arguments).json();
    let text = String::from_utf8_lossy(text.as_ref());
    let found = report.as_array().unwrap().iter().map(|diagnostic| {
        let string = |key: &str| diagnostic[key].as_str().unwrap().to_owned();
        let index = |place: &Value, key: &str| place[key].as_u64().unwrap() as usize - 1;
        let (start, end) = (&diagnostic["location"], &diagnostic["end_location"]);
        let line = text.lines().nth(index(start, "row")).unwrap_or_default();
        Found {
            code: string("code"),
            severity: string("severity"),
            row: index(start, "row") + 1,
            message: string("message"),
            marked: line.chars().take(index(end, "column")).skip(index(start, "column")).collect(),
        }
    });
    found.collect()
}

fn llvm_as_accepts(text: &str) -> bool {
    let project = Project::new().with("a.ll", text);
    let mut command = project.program("llvm-as-22");
    command.args(["a.ll", "-o", "a.bc"]).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    command.output().unwrap().status.success()
}
