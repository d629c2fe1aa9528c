//! What a command reads: a file or standard input, as text or as bitcode.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use analysis::rules::RuleSet;
use analysis::{Diagnostic, Document, Options, verdict};
use anyhow::{Context, Result, anyhow};

use super::flags::{ConfigFlags, TargetFlags};
use super::{llvm, terminal};
use crate::config::{Config, Configs, Overrides};
use crate::files::{self, Found};
use crate::report;

/// The arguments of a command that reads one file.
#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// A .ll or .bc file, or `-` for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub target: TargetFlags,
    #[command(flatten)]
    pub config: ConfigFlags,
}

/// The arguments of a command that reads many files.
#[derive(clap::Args)]
pub(super) struct PathsArgs {
    /// Files, folders, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// In folders, leave out what matches these .gitignore-style patterns
    #[arg(long, value_name = "PATTERN", value_delimiter = ',', help_heading = "Files")]
    exclude: Vec<String>,
    /// Apply the exclusions to files named on the command line too
    #[arg(long, help_heading = "Files")]
    force_exclude: bool,
    /// Read standard input, and name and configure it as this file
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFlags,
}

pub(super) struct Source {
    /// What messages call it. Standard input is `-` unless it was given a name.
    pub path: PathBuf,
    pub is_stdin: bool,
    /// If so, `bytes` hold the text that LLVM prints for it.
    pub is_bitcode: bool,
    pub bytes: Vec<u8>,
    pub config: Arc<Config>,
    pub options: Arc<Options>,
}

impl InputArgs {
    pub fn load(&self) -> Result<(Source, Document)> {
        let found = Found::named(&self.file, None, &self.config.configs()?)?;
        let options = found.config.options(RuleSet::default(), &self.target.overrides());
        let source = Source::read(&found, options.into())?;
        let document = source.document();
        Ok((source, document))
    }
}

impl PathsArgs {
    /// The files to read, in a stable order, and what stood in the way of finding others.
    pub fn find(&self) -> Result<files::Search> {
        let configs: Configs = self.config.configs()?;
        let default = [PathBuf::from(if self.stdin_filename.is_some() { "-" } else { "." })];
        let paths = if self.paths.is_empty() { &default[..] } else { &self.paths };
        let finder = files::Finder {
            configs: &configs,
            exclude: &self.exclude,
            force_exclude: self.force_exclude,
            stdin_name: self.stdin_filename.as_deref(),
        };
        finder.find(paths)
    }
}

impl Source {
    pub fn read(found: &Found, options: Arc<Options>) -> Result<Self> {
        let Found { path, is_stdin, config, .. } = found;
        let read = if *is_stdin { files::read_from(io::stdin()) } else { files::read(path) };
        let cannot = || format!("cannot read {}", path.display());
        let bytes = read.with_context(cannot)?;
        let is_bitcode = verdict::is_bitcode(&bytes);
        let bytes = if is_bitcode { disassemble(bytes).with_context(cannot)? } else { bytes };
        let (path, is_stdin, config) = (path.clone(), *is_stdin, config.clone());
        Ok(Self { path, is_stdin, is_bitcode, bytes, config, options })
    }

    pub fn with_overrides(found: &Found, overrides: &Overrides) -> Result<Self> {
        Self::read(found, found.config.options(RuleSet::default(), overrides).into())
    }

    pub fn document(&self) -> Document {
        Document::new(&analysis::decode(&self.bytes), self.options.clone())
    }

    /// Diagnostics of `document` as `irlens check` shows them, for [`terminal::report`].
    pub fn render(&self, document: &Document, diagnostics: &[Diagnostic]) -> String {
        report::full::render(&self.path, document, diagnostics, terminal::colours_stderr())
    }
}

fn disassemble(bitcode: Vec<u8>) -> Result<Vec<u8>> {
    let answer = llvm().ask(&verdict::Disassemble { bitcode });
    let text = answer.context("it is bitcode")?.map_err(|complaint| anyhow!(complaint))?;
    Ok(text.into_vec())
}

/// Writes a command's product to the file given with `-o`, or else to standard output.
pub(super) fn emit(output: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match output.filter(|path| *path != Path::new("-")) {
        Some(path) => files::write(path, bytes).with_context(|| cannot_write(path)),
        None => terminal::print_verbatim(bytes),
    }
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
