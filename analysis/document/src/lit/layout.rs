//! Tests whose outcome depends on where their own text stands.

use std::sync::LazyLock;

use regex::Regex;
use syntax::lit::{Command, Pipeline, Script};

/// The programs that read a test by its lines or its exact spelling.
const TEXT_TOOLS: [&str; 8] = ["awk", "cmp", "cut", "diff", "grep", "head", "sed", "tail"];

/// A check or command that names a place in the test: FileCheck's `@LINE`, the position in one of
/// LLVM's messages, or the caret under one.
static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    let position = r"(<stdin>|\.ll|\]\]):\d+:|(\}\}|[ \t]):\d+:\d+:|\d:\d+: (error|warning)";
    let pattern = format!(r"(?mR)@LINE|;.*({position}|:[ \t]*(\{{\{{.*\}}\}})?[ \t]*\^[ \t]*$)");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Whether moving the code of a test could change its outcome.
pub fn depends_on_layout(text: &str) -> bool {
    POSITION.is_match(text) || Script::parse(text).pipelines().any(reads_own_text)
}

fn reads_own_text(pipeline: &Pipeline) -> bool {
    let is_text_tool =
        |command: &Command| command.words.iter().any(|word| TEXT_TOOLS.contains(&word.text()));
    pipeline.commands.iter().enumerate().any(|(index, command)| {
        let passes_on = command.arguments_of("cat").is_some()
            && pipeline.commands.get(index + 1).is_some_and(is_text_tool);
        command.all_words().any(|word| word.contains("%s")) && (is_text_tool(command) || passes_on)
    })
}
