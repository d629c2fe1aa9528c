//! Words in a message: counted, quoted, shortened, or taken for a typo.

use std::fmt::Display;

pub use protocol::wording::{counted, listed, nearest, rounded};

/// A piece of the user's text for a message: in backticks, on one line, and not too long.
pub fn quote(text: impl Display) -> String {
    const LONGEST_QUOTE: usize = 80;
    let text = text.to_string();
    let line = syntax::lines::first(&text);
    let shown: String = line.chars().take(LONGEST_QUOTE).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", shown.replace(crate::text::UNDECODED, "\u{fffd}"))
}

/// `text`, with an ellipsis in place of what goes past `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Whether it does more than show: a control code, a mark that reorders text, or one of the two
/// non-characters that XML forbids.
pub fn acts(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}
