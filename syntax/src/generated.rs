//! The comments that LLVM's printer writes about the code beside them.
//!
//! They go when that code does. One that a person has added to is that person's, and stays.

use crate::SyntaxKind::{Comma, Local, Whitespace};
use crate::{parse, tokens};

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

/// Before LLVM 9, a numbered block was printed with a comment in place of its label.
fn is_old_label(comment: &str) -> bool {
    comment.strip_prefix("; <label>:").is_some_and(|rest| {
        let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == ':').trim();
        rest.is_empty() || is_predecessor_list(rest)
    })
}
