//! Where a command's product goes.

use std::fs::{
    File, Metadata, {self},
};
use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cli::input::Source;
use crate::cli::terminal;
use crate::{files, report};

/// The file given with `-o`, or else standard output.
#[derive(Clone, Copy)]
pub(super) struct Output<'a>(Option<&'a Path>);

impl<'a> Output<'a> {
    pub fn new(path: Option<&'a Path>) -> Self {
        Self(path.filter(|path| *path != Path::new("-")))
    }

    /// The output for a `product` that must not take the place of the command's input.
    pub fn apart_from(source: &Source, path: Option<&'a Path>, product: &str) -> Result<Self> {
        let output = Self::new(path);
        let name = output.0.map_or("standard output".into(), report::name);
        ensure!(
            !output.is_file_of(source),
            "{name} is the input, and {product} would overwrite it; write to another file"
        );
        Ok(output)
    }

    pub fn path(self) -> Option<&'a Path> {
        self.0
    }

    /// Whether `source` was read from this file, under whatever name.
    pub fn is_file_of(self, source: &Source) -> bool {
        let input =
            if source.is_stdin { stream_metadata(io::stdin()) } else { fs::metadata(&source.path) };
        files::is_same_file(
            input,
            self.0.map_or_else(|| stream_metadata(io::stdout()), fs::metadata),
        )
    }

    pub fn write(self, bytes: &[u8]) -> Result<()> {
        match self.0 {
            Some(path) => files::write(path, bytes)
                .with_context(|| format!("cannot write {}", report::name(path))),
            None => terminal::print_verbatim(bytes),
        }
    }
}

/// The metadata of what a standard stream leads to.
fn stream_metadata(stream: impl AsFd) -> io::Result<Metadata> {
    File::from(stream.as_fd().try_clone_to_owned()?).metadata()
}
