//! Diagnostics and changes as text, one renderer for each output format.

pub(crate) mod diff;
pub(crate) mod full;
pub(crate) mod inert;

use std::path::Path;

/// A path as one line of a message.
pub(crate) fn name(path: &Path) -> String {
    inert::line(&path.to_string_lossy()).into_owned()
}
