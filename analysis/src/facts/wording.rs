//! Small turns of phrase.

/// `text`, with an ellipsis in place of what goes past `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn listed(parts: &[String], conjunction: &str) -> String {
    match parts {
        [rest @ .., last] if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => parts.concat(),
    }
}
