//! LLVM's verdict, and the workers that give it.

mod agreement;
mod corner_cases;
mod one_function;
mod places;
mod workers;

use serde_json::Value;
use testing::Project;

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
