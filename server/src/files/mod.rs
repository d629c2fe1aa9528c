//! Finding, reading and rewriting the user's files.

mod discovery;
mod exclusions;
mod flex;
mod reading;
mod writing;

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

pub(crate) use discovery::{FileKinds, Finder, FoundFile, is_module};
pub(crate) use exclusions::{Exclusions, matches};
pub(crate) use flex::is_flex;
pub(crate) use reading::{read, read_from};
pub(crate) use writing::write;

/// `path` from the root, without `.` and `..`. Symbolic links stay as the user named them.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    let mut whole = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => {
                // `link/..` is the parent of what the link leads to.
                if whole.is_symlink() {
                    whole = whole.canonicalize().unwrap_or(whole);
                }
                whole.pop();
            }
            component => whole.push(component),
        }
    }
    whole
}

/// A file's size and its time of change, which tell when it must be read again.
pub(crate) type Stamp = (u64, Option<SystemTime>);

pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let data = path.metadata().ok().filter(Metadata::is_file)?;
    Some((data.len(), data.modified().ok()))
}

/// Whether every user of the machine may write to `folder`.
pub(crate) fn is_shared(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|metadata| metadata.mode() & 0o002 != 0)
}

/// Whether writing to `output` would overwrite `input`. A terminal or a pipe may well be both.
pub(crate) fn is_same_file(input: io::Result<Metadata>, output: io::Result<Metadata>) -> bool {
    let (Ok(input), Ok(output)) = (input, output) else { return false };
    input.is_file() && (input.dev(), input.ino()) == (output.dev(), output.ino())
}
