//! Where a command's product goes.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::terminal;
use crate::{files, report};

/// Writes a command's product to the file given with `-o`, or else to standard output.
pub(super) fn emit(output: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match output.filter(|path| *path != Path::new("-")) {
        Some(path) => files::write(path, bytes)
            .with_context(|| format!("cannot write {}", report::name(path))),
        None => terminal::print_verbatim(bytes),
    }
}
