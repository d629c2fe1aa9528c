//! Tests whose outcome depends on where their own text stands.

use std::sync::LazyLock;

use regex::Regex;

/// The programs that read a test by its lines or its exact spelling.
const TEXT_TOOLS: [&str; 8] = ["awk", "cmp", "cut", "diff", "grep", "head", "sed", "tail"];

/// A check or command that names a place in the test: FileCheck's `@LINE`, the position in one of
/// LLVM's messages, or the caret under one.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let position = r"(<stdin>|\.ll|\]\]):\d+:|(\}\}|[ \t]):\d+:\d+:|\d:\d+: (error|warning)";
    let pattern = format!(r"(?mR)@LINE|;.*({position}|:[ \t]*(\{{\{{.*\}}\}})?[ \t]*\^[ \t]*$)");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Whether moving the code of a test could change its outcome.
pub fn depends_on_layout(text: &str, commands: &[String]) -> bool {
    PLACE.is_match(text) || commands.iter().any(|command| reads_own_text(command))
}

fn reads_own_text(command: &str) -> bool {
    let has =
        |stage: &str, words: &[&str]| stage.split_whitespace().any(|word| words.contains(&word));
    let stages: Vec<&str> = command.split('|').collect();
    stages.iter().enumerate().filter(|(_, stage)| stage.contains("%s")).any(|(index, stage)| {
        let passes_on = has(stage, &["cat"])
            && stages.get(index + 1).is_some_and(|next| has(next, &TEXT_TOOLS));
        has(stage, &TEXT_TOOLS) || passes_on
    })
}
