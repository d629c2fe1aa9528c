//! Keeps text from a user's file text, in Markdown.

use syntax::lines;

/// Prose, with nothing in it taken for markup.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars().map(visible) {
        if "\\`*_[]<>#|~&!$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A code span.
pub fn code(text: &str) -> String {
    let text: String = text.chars().map(visible).collect();
    let fence = "`".repeat(longest_backtick_run(&text) + 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// A code span for a cell of a table, where even code ends at a `|`.
pub fn cell(text: &str) -> String {
    code(text).replace('|', "\\|")
}

/// A fenced block.
pub fn block(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    let lines = lines::split(text).flat_map(|line| line.chars().map(visible).chain(['\n']));
    format!("{fence}{language}\n{}{fence}", lines.collect::<String>())
}

/// One of our messages: plain text with code in backticks, either of which may quote the file.
pub fn message(text: &str) -> String {
    // A name that holds a backtick leaves no way to tell code from prose.
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return escape(text);
    }
    let parts = text.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 0 { escape(part) } else { code(part) }).collect()
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn visible(character: char) -> char {
    match character {
        '\n' | '\r' | '\t' => ' ',
        _ if document::wording::acts(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(escape("![a](b) <i>\n# c"), r"\!\[a\](b) \<i\> \# c");
        assert_eq!(code("a``b\n\x1b"), "``` a``b \u{fffd} ```");
        assert_eq!(cell("a|b"), r"`a\|b`");
        assert_eq!(block("llvm", "```\n<b>"), "````llvm\n```\n<b>\n````");
        assert_eq!(message("`%a*b` is *it*"), r"`%a*b` is \*it\*");
        assert_eq!(message("`%\"`<b>\"` is"), "\\`%\"\\`\\<b\\>\"\\` is");
    }
}
