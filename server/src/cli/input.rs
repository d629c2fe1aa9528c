//! What a command reads: a file or standard input, as text or as bitcode.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use document::wording::counted;
use document::{Content, Diagnostic, Document, Options};
use protocol::request::Llvm;
use syntax::container::machine_ir::is_machine_ir;

use super::flags::{ConfigFlags, TargetFlags};
use super::pool::llvm;
use super::status::Status;
use super::terminal;
use crate::config::{Config, Configs, LlvmChoice, Overrides};
use crate::files::{FileKinds, Finder, FoundFile};
use crate::{files, report};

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

/// A file to read, with the configuration that governs it.
pub(super) struct Input {
    pub file: FoundFile,
    config: Arc<Config>,
    llvm: LlvmChoice,
}

/// The files that a command's paths stand for.
pub(super) struct Inputs {
    pub files: Vec<Input>,
    /// Whether a tool such as pre-commit passed paths that it expects to see dropped.
    may_be_empty: bool,
}

/// The content of an [`Input`].
pub(super) struct Source {
    /// The name for messages. Standard input is `-` unless it was given a name.
    pub path: PathBuf,
    pub is_stdin: bool,
    /// Whether the file is bitcode, in which case `bytes` hold the text that LLVM prints for it.
    pub is_bitcode: bool,
    pub bytes: Content,
    pub config: Arc<Config>,
    pub options: Arc<Options>,
}

impl InputArgs {
    pub fn load(&self) -> Result<(Source, Document)> {
        let input = Input::new(
            FoundFile::named(&self.file, None),
            &self.config.configs()?,
            self.config.llvm()?,
        )?;
        let options = input.options(&self.target.overrides());
        let source =
            input.read().and_then(|bytes| Source::new(&input, bytes, options, Some(llvm())));
        let source = source.with_context(|| report::name(&input.file.path))?;
        let document = source.document();
        let count = document.script().lines.len();
        if let Some(line) = source.options.run_line.filter(|&line| line > count) {
            bail!("there is no RUN line {line}: the file has {}", counted(count, "RUN line"));
        }
        Ok((source, document))
    }
}

impl PathsArgs {
    pub fn of(path: &Path, config: ConfigFlags) -> Self {
        let paths = vec![path.into()];
        Self { paths, exclude: Vec::new(), force_exclude: false, stdin_filename: None, config }
    }

    /// The files to read, in a stable order, and a failure if a folder could not be searched.
    pub fn find(&self, kinds: FileKinds) -> Result<(Inputs, Status)> {
        let (configs, llvm) = (self.config.configs()?, self.config.llvm()?);
        let shared = configs.clone();
        let default = [PathBuf::from(if self.stdin_filename.is_some() { "-" } else { "." })];
        let paths = if self.paths.is_empty() { &default[..] } else { &self.paths };
        let finder = Finder {
            kinds,
            is_excluded: Arc::new(move |path, is_folder| shared.excludes(path, is_folder)),
            exclude: &self.exclude,
            force_exclude: self.force_exclude,
            stdin_name: self.stdin_filename.as_deref(),
        };
        let search = finder.find(paths)?;
        let files = search.files.into_iter().map(|file| Input::new(file, &configs, llvm));
        let files = files.collect::<Result<_>>()?;
        let status = search.errors.iter().map(terminal::fail).max().unwrap_or_default();
        Ok((Inputs { files, may_be_empty: search.may_be_empty }, status))
    }
}

impl Input {
    fn new(file: FoundFile, configs: &Configs, llvm: LlvmChoice) -> Result<Self> {
        Ok(Self { config: configs.governing(&files::absolute(&file.path))?, file, llvm })
    }

    /// Another module of this file's program.
    pub fn sibling(&self, path: &Path) -> Self {
        let here = files::absolute(".".as_ref());
        let file = FoundFile::named(path.strip_prefix(here).unwrap_or(path), None);
        Self { file, config: self.config.clone(), llvm: self.llvm }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn options(&self, overrides: &Overrides) -> Options {
        let overrides = Overrides { llvm: self.llvm, ..overrides.clone() };
        self.config.options(&self.file.path, lint::rules::default_set(), &overrides)
    }

    /// The file's bytes. An error leaves it to the caller to name the file.
    pub fn read(&self) -> Result<Vec<u8>> {
        let FoundFile { path, is_stdin, .. } = &self.file;
        if *is_stdin { files::read_from(io::stdin()) } else { files::read(path) }
            .context("cannot read it")
    }
}

impl Source {
    fn new(
        input: &Input,
        bytes: Vec<u8>,
        options: Options,
        llvm: Option<&dyn Llvm>,
    ) -> Result<Self> {
        let is_bitcode = protocol::bitcode::is_bitcode(&bytes);
        let bytes = if is_bitcode {
            disassemble(bytes, llvm).context("cannot read its bitcode")?
        } else {
            bytes
        };
        let (path, is_stdin, config) =
            (input.file.path.clone(), input.file.is_stdin, input.config.clone());
        Ok(Self {
            path,
            is_stdin,
            is_bitcode,
            bytes: bytes.into(),
            config,
            options: options.into(),
        })
    }

    /// Reads the file, unless it was met in a folder and is not IR; see [`note_skipped`].
    pub fn read_if_ir(
        input: &Input,
        overrides: &Overrides,
        llvm: Option<&dyn Llvm>,
    ) -> Result<Option<Self>> {
        Self::if_ir(input, input.read()?, input.options(overrides), llvm)
    }

    /// [`Self::read_if_ir`], for a file whose bytes are at hand.
    pub fn if_ir(
        input: &Input,
        bytes: Vec<u8>,
        options: Options,
        llvm: Option<&dyn Llvm>,
    ) -> Result<Option<Self>> {
        let source = Self::new(input, bytes, options, llvm)?;
        let is_foreign = if input.file.has_bitcode_name() {
            !source.is_bitcode
        } else if input.file.has_machine_ir_name() {
            // Rust's compiler has an IR of the same name.
            !is_machine_ir(&source.bytes.text)
        } else {
            files::is_flex(&source.bytes)
        };
        Ok((input.file.is_named || !is_foreign).then_some(source))
    }

    /// Gives the file new content, unless something else has since it was read.
    pub fn overwrite(&self, bytes: &[u8]) -> Result<()> {
        if *bytes == *self.bytes {
            return Ok(());
        }
        ensure!(self.path.is_file(), "it is not a regular file");
        let current = files::read(&self.path).context("cannot read it again")?;
        // It may have been reached by a second name, and be done already.
        ensure!(current == *self.bytes || current == bytes, "it changed while irlens worked on it");
        files::write(&self.path, bytes).context("cannot write it")
    }

    pub fn document(&self) -> Document {
        lint::analyse_owned(self.bytes.text.clone(), self.options.clone())
    }

    /// Diagnostics of `document` as `irlens check` shows them, for [`terminal::report`].
    pub fn render(&self, document: &Document, diagnostics: &[Diagnostic]) -> String {
        report::full::render(&self.path, document, diagnostics, terminal::colours_stderr())
    }
}

pub(super) fn note_skipped(found: &FoundFile) {
    let what = match () {
        () if found.has_bitcode_name() => "not LLVM bitcode",
        () if found.has_machine_ir_name() => "not LLVM's machine IR",
        () => "a flex scanner, not IR",
    };
    terminal::note(format!("Skipped {}: it is {what}.", report::name(&found.path)));
}

/// The status of a run that read no IR.
pub(super) fn nothing_read(inputs: &Inputs) -> Status {
    if inputs.may_be_empty {
        return Status::default();
    }
    terminal::fail("no file of IR was found; hidden, ignored and excluded ones do not count")
}

fn disassemble(bitcode: Vec<u8>, llvm: Option<&dyn Llvm>) -> Result<Vec<u8>> {
    let llvm = llvm.context("only LLVM can read that, and --no-llvm was given")?;
    let response = llvm.send(&protocol::bitcode::Disassemble { bitcode });
    let text = response?.map_err(|message| anyhow!(message))?;
    Ok(text.into_vec())
}

/// Why some of a document was not `done`, if a limit kept it from being read.
pub(super) fn unread_part(document: &Document, done: &str) -> Option<String> {
    let limit = syntax::NESTING_LIMIT;
    let reason = || format!("not {done} in full: it nests past the limit of {limit} levels");
    document.nests_too_deeply().then(reason)
}
