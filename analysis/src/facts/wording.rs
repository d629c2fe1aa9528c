//! Small turns of phrase.

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn listed(parts: &[String], conjunction: &str) -> String {
    match parts {
        [rest @ .., last] if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => parts.concat(),
    }
}
