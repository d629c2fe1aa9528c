//! Conversions between the protocol's types and ours. Nothing here has state.

pub mod capabilities;
pub mod diagnostics;
pub mod lenient;
pub mod markdown;
pub mod positions;

use std::path::PathBuf;

use tower_lsp_server::ls_types as lsp;

/// The path of a `file:` URI.
pub fn path_of(uri: &lsp::Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().as_str().eq_ignore_ascii_case("file");
    Some(uri.to_file_path().filter(|_| is_file)?.into_owned())
}
