//! What LLVM says while a tool works, as sentences for the user.

use crate::messages::{self, Message, MessageKind};

/// A file can make LLVM warn once for each of its instructions.
const MAX_WARNINGS: usize = 20;

/// Why a file was not found: LLVM can open none while it works.
const READS_FILE: &str =
    "its assembly reads a file with `.incbin` or `.include`, which irlens refuses";

/// LLVM's warnings, or its first error.
pub(super) fn warnings(messages: &[Message]) -> Result<Vec<String>, String> {
    let sentence = |message: &Message| match message.function.as_str() {
        "" => message.text.clone(),
        function => format!("in `@{function}`: {}", message.text),
    };
    if let Some(error) = messages::first_error(messages) {
        let missing_file = ["Could not find incbin", "Could not find include"];
        if missing_file.iter().any(|words| error.text.contains(words)) {
            return Err(READS_FILE.into());
        }
        return Err(sentence(error));
    }
    let warnings = messages.iter().filter(|message| message.kind == MessageKind::Warning);
    Ok(warnings.take(MAX_WARNINGS).map(sentence).collect())
}
