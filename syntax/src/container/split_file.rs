//! The parts that `split-file` writes to files of their own.

use super::{Opening, Part, cut, dividers};

const MARK: &str = "--- ";

pub(crate) fn parts(text: &str) -> Vec<Part> {
    cut(text, &dividers(text, MARK, file_name), |part, content| {
        part.is_ir = match part.title.as_deref() {
            None => false,
            Some(name) if name.contains('.') => name.ends_with(".ll"),
            Some(_) => Opening::of(content) != Opening::NotIr,
        };
    })
}

/// `;--- NAME`, with any one character or `//` to open the comment.
fn file_name(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("//").or(line.get(1..))?;
    Some(rest.strip_prefix(MARK)?.trim())
}
