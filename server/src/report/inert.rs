//! Text from a user's file, with whatever would act on a terminal made visible.

use std::borrow::Cow;

/// Keeps line ends and tabs.
pub(crate) fn lines(text: &str) -> Cow<'_, str> {
    replace(text, |rest| rest.starts_with(['\n', '\t']) || rest.starts_with("\r\n"))
}

/// Stays on one line.
pub(crate) fn line(text: &str) -> Cow<'_, str> {
    replace(text, |_| false)
}

fn replace(text: &str, kept: impl Fn(&str) -> bool) -> Cow<'_, str> {
    let mut found = text.match_indices(acts).filter(|&(at, _)| !kept(&text[at..])).peekable();
    if found.peek().is_none() {
        return text.into();
    }
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (at, character) in found {
        result.push_str(&text[copied..at]);
        result.extend(character.chars().map(picture));
        copied = at + character.len();
    }
    (result + &text[copied..]).into()
}

/// Control codes, the marks that reorder text, and the two non-characters that XML forbids.
pub(super) fn acts(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

pub(super) fn picture(character: char) -> char {
    match character {
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)),
        _ => None,
    }
    .unwrap_or(char::REPLACEMENT_CHARACTER)
}
