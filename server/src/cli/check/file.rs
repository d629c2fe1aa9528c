//! The check of one file, from the cache if nothing that bears on it has changed.

use std::hash::Hash;
use std::sync::Arc;
use std::{env, mem};

use analyses::summary::Summary;
use anyhow::Result;
use document::{Diagnostic, Document, Encoding, Group, Options};
use lint::check::{self, CheckResult};
use lint::fix::{self, MAX_ROUNDS};
use protocol::request::{Failure, Llvm};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::Args;
use crate::cli::input::{self, Input, Source};
use crate::cli::pool::{POOL, llvm};
use crate::cli::terminal;
use crate::config::Overrides;
use crate::disk_cache::DiskCache;
use crate::files;
use crate::report::{self, FileReport, Format, LocatedDiagnostic};

/// The result of checking one file.
#[derive(Default)]
pub(super) struct FileResult {
    pub report: FileReport,
    pub fixed: usize,
    /// The diff, or the fixed text of standard input.
    pub output: Vec<u8>,
    /// Messages that leave the exit status alone.
    pub warnings: Vec<String>,
    /// Whether a selected rule skipped some of the file.
    pub has_gaps: bool,
    /// Whether a finding would have named the source, given debug info.
    pub lacks_debug_info: bool,
    /// Why LLVM could not be asked at all.
    pub without_llvm: Option<Failure>,
    pub module: Option<Summarized>,
}

/// What linking needs of a file.
#[derive(Serialize, Deserialize)]
pub(super) struct Summarized {
    pub summary: Summary,
    /// A hash of the text that the summary's places are in.
    pub digest: u128,
    /// That text, if it is in no file.
    pub text: Option<Vec<u8>>,
}

/// What the cache keeps of a check that was done in full.
#[derive(Serialize, Deserialize)]
struct Stored {
    diagnostics: Vec<LocatedDiagnostic>,
    lacks_debug_info: bool,
    module: Option<Summarized>,
}

/// The settings that hold for every file of a run.
pub(super) struct Checker<'a> {
    args: &'a Args,
    pub overrides: Overrides,
    pub llvm: Option<&'static dyn Llvm>,
    is_only_file: bool,
    /// Whether excerpts are shown, and if so whether in colour.
    excerpts: Option<bool>,
    /// The cache, and a hash of all that bears on every file's result.
    pub cache: Option<(DiskCache, u128)>,
}

impl<'a> Checker<'a> {
    pub fn new(args: &'a Args, is_only_file: bool, is_filter: bool) -> Self {
        let coloured =
            if is_filter { terminal::colours_stderr() } else { terminal::colours_stdout() };
        let shows_excerpts = args.output_format == Format::Full && !args.statistics && !args.diff;
        let excerpts = shows_excerpts.then_some(coloured);
        let cache = (!args.no_cache && !args.fix && !args.diff).then(DiskCache::open).flatten();
        let cache = cache.and_then(|cache| {
            let own = env::current_exe().ok()?;
            let programs = (files::stamp(&own)?, own, (!args.no_llvm).then(|| POOL.identity()));
            let is_json = args.output_format == Format::Json;
            let output = (excerpts, is_json, args.source_locations, env::current_dir().ok());
            Some((cache, xxh3_128(format!("{:?}", (programs, output)).as_bytes())))
        });
        let (overrides, llvm) = (args.overrides(), (!args.no_llvm).then(llvm));
        Self { args, overrides, llvm, is_only_file, excerpts, cache }
    }

    /// Checks one file. Returns `None` for a file that is skipped.
    pub fn check(&self, input: &Input, is_linked: bool) -> Result<Option<FileResult>> {
        let (bytes, options) = (input.read()?, input.options(&self.overrides));
        let entry = self.entry(input, &bytes, &options, if is_linked { "linked" } else { "alone" });
        let mut file = FileResult::default();
        file.report.path.clone_from(&input.file.path);
        if let Some(stored) = entry.and_then(|(cache, key)| cache.get(key)) {
            return Ok(Some(file.with(stored)));
        }
        let Some(source) = Source::if_ir(input, bytes, options, self.llvm)? else {
            return Ok(None);
        };
        let mut result = if (self.args.fix || self.args.diff) && !source.is_bitcode {
            self.fix(&source, &mut file)
        } else {
            check::run(&source.bytes, Arc::clone(&source.options), self.llvm)
        };
        if source.is_bitcode {
            // Their edits are to text that is in no file.
            result.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
        }
        self.note_omissions(&result, &mut file);
        let CheckResult { document, diagnostics, .. } = &result;
        let located = self.locate(&source, document, diagnostics);
        let lacks_debug_info = !document.is_lit_test()
            && diagnostics.iter().zip(&located).any(|(it, located)| {
                self.names_source(it) && located.function.is_some() && located.source.is_none()
            });
        let module = is_linked.then(|| Summarized::of(&source, document)).flatten();
        let stored = Stored { diagnostics: located, lacks_debug_info, module };
        let is_whole =
            file.report.failures.is_empty() && !file.has_gaps && file.without_llvm.is_none();
        entry.filter(|_| is_whole).inspect(|(cache, key)| cache.put(*key, &stored));
        if self.is_only_file {
            // The process is about to end, which frees a large document much faster.
            mem::forget(result);
        }
        Ok(Some(file.with(stored)))
    }

    /// The summary of a module that is linked with the files, but is not checked itself.
    pub fn summarize(&self, input: &Input) -> Result<Option<Summarized>> {
        let (bytes, options) = (input.read()?, input.options(&self.overrides));
        let entry = self.entry(input, &bytes, &options, "summary");
        if let Some(stored) = entry.and_then(|(cache, key)| cache.get(key)) {
            return Ok(stored);
        }
        let source = Source::if_ir(input, bytes, options, self.llvm)?;
        let module = source.and_then(|it| Summarized::of(&it, &document::parse(&it.bytes.text)));
        entry.inspect(|(cache, key)| cache.put(*key, &module));
        Ok(module)
    }

    fn entry(
        &self,
        input: &Input,
        bytes: &[u8],
        options: &Options,
        job: &str,
    ) -> Option<(&DiskCache, u128)> {
        let ((cache, shared), file) = (self.cache.as_ref()?, &input.file);
        let mut hasher = Xxh3::new();
        (shared, job, &file.path, file.is_named, file.is_stdin, format!("{options:?}"), bytes)
            .hash(&mut hasher);
        Some((cache, hasher.digest128()))
    }

    /// Applies the fixes, and returns the check of what the file holds afterwards.
    fn fix(&self, source: &Source, file: &mut FileResult) -> CheckResult {
        let fixed = fix::run(&source.bytes, &source.options, self.llvm, |fix| {
            self.args.takes(fix.applicability)
        });
        file.warnings = fixed.warnings;
        if !fixed.is_finished {
            let message =
                format!("fixing stopped at its limit of {MAX_ROUNDS} rounds; run it again");
            file.report.failures.push(message);
        }
        if self.args.diff {
            file.output = report::diff::unified(&source.path, &source.bytes, &fixed.bytes);
        } else if source.is_stdin {
            file.output = fixed.bytes;
        } else if let Err(error) = source.overwrite(&fixed.bytes) {
            file.report.failures.push(format!("not fixed: {error:#}"));
            return check::run(&source.bytes, Arc::clone(&source.options), self.llvm);
        }
        file.fixed = fixed.count;
        fixed.result
    }

    pub fn locate(
        &self,
        source: &Source,
        document: &Document,
        diagnostics: &[Diagnostic],
    ) -> Vec<LocatedDiagnostic> {
        let mut located = report::locate(&source.bytes, document, diagnostics);
        if self.args.output_format == Format::Json
            || diagnostics.iter().any(|it| self.names_source(it))
        {
            report::add_context(document, diagnostics, &mut located);
        }
        if let Some(coloured) = self.excerpts {
            let (file, in_source) = ((&*source.path, document), self.args.source_locations);
            report::full::add_excerpts(file, diagnostics, &mut located, in_source, coloured);
        }
        located
    }

    fn names_source(&self, diagnostic: &Diagnostic) -> bool {
        self.args.source_locations || !diagnostic.metrics.is_empty()
    }

    /// Says what was not checked.
    fn note_omissions(&self, result: &CheckResult, file: &mut FileResult) {
        let (CheckResult { document, diagnostics, .. }, report) = (result, &mut file.report);
        // Whoever runs the verifier and silences this rule has accepted the limit.
        let is_accepted = document.options().rules.iter().any(|rule| rule.group == Group::Verify)
            && diagnostics.iter().all(|diagnostic| !diagnostic.rule.has(document::Tag::Limit));
        report.failures.extend(input::unread_part(document, "verified").filter(|_| !is_accepted));
        match result.unverified() {
            Some(failure @ Failure::Unavailable(_)) => file.without_llvm = Some(failure.clone()),
            Some(failure) => report.failures.push(format!("not verified: {failure}")),
            None => {}
        }
        for gap in result.gaps() {
            file.has_gaps = true;
            let could_fail = gap.severity <= self.args.fail_on.into();
            if could_fail { &mut report.failures } else { &mut file.warnings }.push(gap.message);
        }
    }
}

impl FileResult {
    pub fn failed(input: &Input, error: &anyhow::Error) -> Self {
        let (path, failures) = (input.file.path.clone(), vec![format!("{error:#}")]);
        Self { report: FileReport { path, failures, ..FileReport::default() }, ..Self::default() }
    }

    fn with(mut self, Stored { diagnostics, lacks_debug_info, module }: Stored) -> Self {
        self.report.diagnostics = diagnostics;
        Self { lacks_debug_info, module, ..self }
    }
}

impl Summarized {
    fn of(source: &Source, document: &Document) -> Option<Self> {
        let (summary, text) =
            (Summary::of(document, Encoding::Characters)?, document.shared_text());
        Some(Self {
            summary,
            digest: digest(&text),
            text: source.is_stdin.then(|| text.as_bytes().into()),
        })
    }
}

pub(super) fn digest(text: &str) -> u128 {
    xxh3_128(text.as_bytes())
}
