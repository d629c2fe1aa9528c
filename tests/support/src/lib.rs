//! What the tests of several crates share: temporary projects, LLVM's tools as oracles, and the
//! real executables with a client for the language server.

pub mod cases;
pub mod comments;
pub mod examples;
pub mod executables;
mod fixes;
pub mod llvm;
mod lsp;
mod project;
pub mod report;
pub mod shapes;

use std::fs;
use std::path::{Path, PathBuf};

pub use fixes::{Finding, FixedText};
pub use lsp::{Client, File, Launch};
pub use project::{Project, Run, irlens};

/// The full path of a file or folder, given its path from the repository's root.
pub fn repository_path(path: impl AsRef<Path>) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("this crate is in `tests/support`").join(path)
}

/// The text of a file, given its path from the repository's root.
pub fn read(path: impl AsRef<Path>) -> String {
    let path = repository_path(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The `.ll` files at any depth below a folder, sorted by path.
pub fn ir_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|it| panic!("{}: {it}", folder.display()));
    let mut files = Vec::new();
    for path in entries.map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(ir_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "ll") {
            files.push(path);
        }
    }
    files.sort();
    files
}
