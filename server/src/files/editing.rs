//! Changing a file's bytes, in its own line ends.

use std::borrow::Cow;

use analysis::Edit;

/// `bytes` with disjoint `edits` made. New lines end as the file's first line does.
pub(crate) fn edited<'a>(bytes: &[u8], edits: impl IntoIterator<Item = &'a Edit>) -> Vec<u8> {
    if !uses_crlf(bytes) {
        return Edit::apply(bytes, edits);
    }
    let adapted = |edit: &Edit| {
        let mut content = with_crlf(&edit.content);
        if bytes[..edit.range.start().into()].ends_with(b"\r") && content.starts_with("\r\n") {
            content.remove(0);
        }
        Edit::replace(edit.range, content)
    };
    Edit::apply(bytes, &edits.into_iter().map(adapted).collect::<Vec<_>>())
}

/// New `text` with its lines ended as the first line of `bytes` is.
pub(crate) fn with_line_ends_of<'a>(bytes: &[u8], text: &'a str) -> Cow<'a, str> {
    if uses_crlf(bytes) { with_crlf(text).into() } else { text.into() }
}

fn uses_crlf(bytes: &[u8]) -> bool {
    memchr::memchr(b'\n', bytes).is_some_and(|end| bytes[..end].ends_with(b"\r"))
}

fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}
