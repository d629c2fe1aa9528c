//! Text from a user's file, with whatever would act on a terminal or a CI log made visible.

use std::borrow::Cow;

use document::wording::acts;

/// Makes `text` inert, but keeps line ends and tabs.
pub(crate) fn lines(text: &str) -> Cow<'_, str> {
    disarm(argument(text))
}

/// Like [`lines`], for the inside of a CI command, which is not searched for more commands.
pub(super) fn argument(text: &str) -> Cow<'_, str> {
    replace(text, |rest| rest.starts_with(['\n', '\t']) || rest.starts_with("\r\n"))
}

/// Makes `text` inert, on one line.
pub(crate) fn line(text: &str) -> Cow<'_, str> {
    disarm(replace(text, |_| false))
}

/// Defuses CI commands.
///
/// GitHub's runner obeys a line that starts with `::`, however far indented, and `##[` anywhere.
/// Each gets a look-alike of the same width.
pub(super) fn disarm(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_command = |line: &str| line.trim_start().starts_with("::");
    if !text.contains("##[") && !text.lines().any(is_command) {
        return text;
    }
    let lines = text.split_inclusive('\n');
    let lines = lines.map(|line| line.replacen("::", "\u{2236}:", is_command(line).into()));
    lines.map(|line| line.replace("##[", "#\u{266f}[")).collect()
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

pub(super) fn picture(character: char) -> char {
    match character {
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)),
        _ => None,
    }
    .unwrap_or(char::REPLACEMENT_CHARACTER)
}
