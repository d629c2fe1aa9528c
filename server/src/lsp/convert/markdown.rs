//! Markdown, or plain text for a client that takes none.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use tower_lsp_server::ls_types::{MarkupContent, MarkupKind};

pub(crate) use crate::report::markdown::{block, cell, code, escape, message};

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

/// A message for a place that takes no Markdown: code stands in quotation marks, not backticks.
/// Links are broken, as a notification shows them, and a link can run a command.
pub fn unmarked(message: &str) -> String {
    let quote = |line: &str| {
        let (mut text, mut rest) = (String::new(), line);
        while let Some((before, tail)) = rest.split_once('`')
            && let Some((code, after)) = tail.split_once('`')
        {
            text.extend([before, "‘", code, "’"]);
            rest = after;
        }
        text + rest
    };
    message.split_inclusive('\n').map(quote).collect::<String>().replace("](", "] (")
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
}
