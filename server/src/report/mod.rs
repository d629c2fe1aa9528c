//! Diagnostics and changes as text, one renderer for each output format.

mod baseline;
pub(crate) mod comparison;
mod concise;
pub(crate) mod diff;
pub(crate) mod full;
mod github;
mod gitlab;
mod identity;
pub(crate) mod inert;
pub(crate) mod json;
mod junit;
mod located;
pub(crate) mod markdown;
pub(crate) mod profile;
mod repository;
pub(crate) mod rule;
mod sarif;
pub(crate) mod source_lines;
mod table;
pub(crate) mod tools;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub(crate) use baseline::Baseline;
pub(crate) use located::{LocatedDiagnostic, add_context, locate};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Full,
    Concise,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
}

#[derive(Default)]
pub(crate) struct FileReport {
    pub path: PathBuf,
    pub diagnostics: Vec<LocatedDiagnostic>,
    /// Why the file was not read, not verified or not written.
    pub failures: Vec<String>,
    /// Whether the file is a test that this machine cannot run.
    pub is_skipped: bool,
}

impl Format {
    /// Whether the format is one [`Self::document`] for the run, and not [`Self::lines`] for each
    /// file.
    pub fn is_document(self) -> bool {
        !matches!(self, Self::Full | Self::Concise)
    }

    pub fn lines(self, file: &FileReport) -> Cow<'_, str> {
        match self {
            Self::Full => file.diagnostics.iter().map(|it| &*it.excerpt).collect(),
            Self::Concise => concise::render(file).into(),
            Self::Json | Self::Sarif | Self::Github | Self::Gitlab | Self::Junit => "".into(),
        }
    }

    pub fn document(self, files: &[FileReport], is_complete: bool) -> String {
        match self {
            Self::Json => json::render(files),
            Self::Sarif => sarif::render(files, is_complete),
            Self::Github => github::render(files),
            Self::Gitlab => gitlab::render(files),
            Self::Junit => junit::render(files),
            Self::Full | Self::Concise => String::new(),
        }
    }
}

/// A path as part of one line. It cannot begin that line as a CI service's command would.
pub(crate) fn name(path: &Path) -> String {
    let name = path.to_string_lossy();
    let guard = if name.trim_start().starts_with("::") { "./" } else { "" };
    inert::line(&format!("{guard}{name}")).into()
}
