//! The comments that LLVM's printer writes about the code beside them.
//!
//! They go when that code does. One that a person has added to is that person's, and stays.

use crate::SyntaxKind::{Comma, Local, Whitespace};
use crate::{TextRange, TextSize, parse, tokens};

/// Before LLVM 9, a numbered block was printed with such a comment in place of its label.
const OLD_LABEL: &str = "; <label>:";

/// Whether LLVM's printer could have written all of `comment`.
pub fn is_generated(comment: &str) -> bool {
    is_predecessor_list(comment) || is_attribute_list(comment) || is_old_label(comment)
}

/// Whether a comment lists a block's predecessors, and says nothing else.
pub fn is_predecessor_list(comment: &str) -> bool {
    let is_list = |list| tokens(list).all(|token| matches!(token.kind, Local | Comma | Whitespace));
    comment.trim_end() == "; No predecessors!"
        || comment.strip_prefix("; preds = ").is_some_and(is_list)
}

/// Whether a comment repeats a function's attributes, and says nothing else.
pub fn is_attribute_list(comment: &str) -> bool {
    comment.strip_prefix("; Function Attrs:").is_some_and(|list| {
        parse(&format!("attributes #0 = {{{} }}", list.trim_end())).problems.is_empty()
    })
}

/// The range in `comment` of each name after `; preds =`. A CHECK line that quotes such a list
/// has none.
pub fn listed_predecessors(comment: &str) -> impl Iterator<Item = TextRange> {
    const OPENING: &str = "; preds =";
    let is_printed = comment.starts_with(OPENING) || comment.starts_with(OLD_LABEL);
    let list = comment.split_once(OPENING).filter(|_| is_printed).map_or("", |(_, list)| list);
    let start = TextSize::of(comment) - TextSize::of(list);
    tokens(list).filter(|token| token.kind == Local).map(move |name| name.range + start)
}

/// The range of the digits in `; <label>:3`, if `comment` starts so. It may be empty.
pub fn old_label_number(comment: &str) -> Option<TextRange> {
    let digits = comment.strip_prefix(OLD_LABEL)?.bytes().take_while(u8::is_ascii_digit).count();
    Some(TextRange::at(TextSize::of(OLD_LABEL), TextSize::new(digits as u32)))
}

fn is_old_label(comment: &str) -> bool {
    comment.strip_prefix(OLD_LABEL).is_some_and(|rest| {
        let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == ':').trim();
        rest.is_empty() || is_predecessor_list(rest)
    })
}
