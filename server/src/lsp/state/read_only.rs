//! Tells which documents are views, in which no edit can be made.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use protocol::bitcode::is_bitcode;
use tower_lsp_server::ls_types::Uri;

use super::view_files;
use crate::lsp::convert::path_of;

/// The schemes of generated text, and of a bitcode file's text in VS Code.
const VIEW_SCHEMES: [&str; 2] = ["irlens", "irlens-bitcode"];

pub fn is_read_only(uri: &Uri) -> bool {
    match path_of(uri) {
        Some(path) => view_files::is_view(&path) || holds_bitcode(&path),
        None => VIEW_SCHEMES.contains(&uri.scheme().as_str()),
    }
}

fn holds_bitcode(path: &Path) -> bool {
    let mut magic = [0; 4];
    // To open a pipe would block.
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && is_bitcode(&magic)
}
