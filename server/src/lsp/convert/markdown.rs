//! Keeps text from a user's file text, in Markdown, and makes plain text of Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use syntax::lines;
use tower_lsp_server::ls_types::{MarkupContent, MarkupKind};

/// The form in which a client takes documentation.
pub struct MarkupFormat(MarkupKind);

impl MarkupFormat {
    /// The first of the client's formats. One that names none gets plain text.
    pub fn preferred(formats: Option<&Vec<MarkupKind>>) -> Self {
        Self(formats.and_then(|formats| formats.first().cloned()).unwrap_or(MarkupKind::PlainText))
    }

    pub fn render(&self, markdown: String) -> MarkupContent {
        let value = match self.0 {
            MarkupKind::Markdown => markdown,
            MarkupKind::PlainText => plain(&markdown),
        };
        MarkupContent { kind: self.0.clone(), value }
    }
}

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

/// Breaks the links in a notification. It is plain text otherwise, and a link can run a command.
pub fn unlink(text: &str) -> String {
    text.replace("](", "] (")
}

fn plain(markdown: &str) -> String {
    fn end_line(text: &mut String) {
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    let (mut text, mut link, mut depth) = (String::new(), None, 0);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(words) | Event::Code(words) => text += &words,
            Event::Start(Tag::Link { dest_url, .. }) => link = Some(dest_url),
            Event::End(TagEnd::Link) => text.extend(link.take().map(|url| format!(": {url}"))),
            Event::Start(Tag::List(_)) => {
                if depth > 0 {
                    end_line(&mut text);
                }
                depth += 1;
            }
            Event::Start(Tag::Item) => text += &format!("{}- ", "  ".repeat(depth - 1)),
            Event::End(TagEnd::List(_)) => {
                depth -= 1;
                text.push('\n');
            }
            Event::End(TagEnd::TableCell) => text.push('\t'),
            Event::SoftBreak | Event::End(TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) => {
                end_line(&mut text);
            }
            Event::End(TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::Table) => {
                end_line(&mut text);
                text.push('\n');
            }
            _ => {}
        }
    }
    text.trim_end().into()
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
    fn plain_text_keeps_words_and_shape() {
        let markdown = "```llvm\n%a*b\n```\n\n---\n\n**Bits** of `x\\y` \\* [Here](https://llvm.org)\n\n\
                        - one\n  - two\n- three\n\n| A | B |\n|--|--|\n| 1 | `2` |";
        let text = "%a*b\n\nBits of x\\y * Here: https://llvm.org\n\n- one\n  - two\n- three\n\nA\tB\n1\t2";
        assert_eq!(plain(markdown), text);
    }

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
