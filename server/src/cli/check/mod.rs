//! `irlens check`.

mod totals;

use std::sync::Arc;

use anyhow::{Result, bail};
use document::{Applicability, Diagnostic, Group, Severity};
use lint::check::{
    CheckResult, {self},
};
use lint::fix::{
    MAX_ROUNDS, {self},
};
use protocol::request::{Failure, Llvm};
use totals::Totals;

use super::flags::TargetFlags;
use super::input::{
    Input, PathsArgs, Source, {self},
};
use super::pool::llvm;
use super::status::Status;
use super::{batch, terminal};
use crate::config::{Overrides, Selection, Selector};
use crate::files::FileKinds;
use crate::report::{self, FileReport, Format, source_lines};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run these rules and groups, or `all`, in place of the default ones
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    select: Option<Vec<Selector>>,
    /// Run these as well
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    extend_select: Vec<Selector>,
    /// Do not run these
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    ignore: Vec<Selector>,
    /// Do without LLVM: no verdict from its verifier, and no rule that asks it
    #[arg(long, help_heading = "Rules")]
    no_llvm: bool,
    /// Apply the safe fixes, and report what remains
    #[arg(long, help_heading = "Fixes")]
    fix: bool,
    /// Write nothing; print what --fix would change, and exit 1 if there is anything
    #[arg(long, help_heading = "Fixes", conflicts_with_all = ["output_format", "statistics"])]
    diff: bool,
    /// With --fix or --diff, also take the fixes that rest on an assumption
    #[arg(long, help_heading = "Fixes")]
    unsafe_fixes: bool,
    /// How to print diagnostics
    #[arg(long, value_name = "FORMAT", default_value = "full", help_heading = "Output")]
    output_format: Format,
    /// Report on the lines of the source that the IR was compiled from, by its debug info
    #[arg(long, help_heading = "Output")]
    source_locations: bool,
    /// Print a count for each rule in place of the diagnostics
    #[arg(long, help_heading = "Output")]
    statistics: bool,
    /// Exit 1 if a diagnostic is at least this severe
    #[arg(long, value_name = "SEVERITY", default_value = "error", help_heading = "Output")]
    fail_on: Threshold,
    #[command(flatten)]
    paths: PathsArgs,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Threshold {
    Error,
    Warning,
    Hint,
}

/// The result of checking one file.
#[derive(Default)]
struct FileResult {
    report: FileReport,
    fixed: usize,
    /// The diff, or the fixed text of standard input.
    output: Vec<u8>,
    /// Messages that leave the exit status alone.
    warnings: Vec<String>,
    /// Whether a selected rule skipped some of the file.
    has_gaps: bool,
    /// Whether a finding would have named the source, given debug info.
    lacks_debug_info: bool,
    /// Why LLVM could not be asked at all.
    without_llvm: Option<Failure>,
}

/// The settings that hold for every file of a run.
struct Checker<'a> {
    args: &'a Args,
    overrides: Overrides,
    llvm: Option<&'static dyn Llvm>,
    is_only_file: bool,
    /// Whether standard output carries fixed text, so that diagnostics go to standard error.
    is_filter: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    if args.statistics
        && !matches!(args.output_format, Format::Full | Format::Concise | Format::Json)
    {
        bail!("--statistics prints text or JSON, so it takes no other --output-format");
    }
    let (inputs, mut status) = args.paths.find(FileKinds::All)?;
    let files = &inputs.files;
    let is_filter = args.fix && !args.diff && files.iter().any(|input| input.file.is_stdin);
    let checker = Checker {
        args: &args,
        overrides: args.overrides(),
        llvm: (!args.no_llvm).then(llvm),
        is_only_file: files.len() == 1,
        is_filter,
    };
    let mut totals = Totals::default();
    let mut reports = Vec::new();
    let (mut without_llvm, mut lacks_debug_info) = (None, false);
    let receive = |input: &Input, result: Result<Option<FileResult>>| {
        let Some(mut file) = result.unwrap_or_else(|error| Some(FileResult::failed(input, &error)))
        else {
            input::note_skipped(&input.file);
            return Ok(());
        };
        without_llvm = without_llvm.take().or(file.without_llvm.take());
        totals.add(&file.report, file.fixed);
        totals.files_with_gaps += usize::from(file.has_gaps);
        lacks_debug_info |= file.lacks_debug_info;
        let report = std::mem::take(&mut file.report);
        let parts = if args.source_locations { source_lines::split(report) } else { vec![report] };
        status = status.max(checker.print_file(&file, &parts)?);
        reports.extend(parts.into_iter().filter(|_| args.output_format.is_document()));
        Ok(())
    };
    batch::run(files, |input| checker.check(input), receive)?;
    if totals.files == 0 && status != Status::Failure {
        status = input::nothing_read(&inputs);
    }
    if let Some(failure) = without_llvm {
        let advice = "only irlens's own checks ran; pass --no-llvm to ask for just those";
        status = terminal::fail(format!("{failure}\n{advice}"));
    }
    if args.statistics {
        checker.print(&totals.statistics(args.output_format == Format::Json))?;
    } else if args.output_format.is_document() {
        checker.print(&args.output_format.document(&reports, status != Status::Failure))?;
    }
    if lacks_debug_info {
        terminal::note(source_lines::NO_DEBUG_INFO);
    }
    terminal::note(totals.summary(&args, status == Status::Failure));
    let fails = totals.reaches(args.fail_on.into()) || args.diff && totals.fixed > 0;
    Ok(if fails { status.max(Status::Findings) } else { status })
}

impl Args {
    fn overrides(&self) -> Overrides {
        let selection = Selection {
            select: self.select.clone(),
            extend_select: self.extend_select.clone(),
            ignore: self.ignore.clone(),
        };
        Overrides { selection, ..self.target.overrides() }
    }

    fn takes(&self, applicability: Applicability) -> bool {
        applicability == Applicability::Safe || self.unsafe_fixes
    }
}

impl Checker<'_> {
    /// Checks one file. Returns `None` for a file that is skipped.
    fn check(&self, input: &Input) -> Result<Option<FileResult>> {
        let Some(source) = Source::read_if_ir(input, &self.overrides, self.llvm)? else {
            return Ok(None);
        };
        let mut file = FileResult::default();
        let mut result = if (self.args.fix || self.args.diff) && !source.is_bitcode {
            self.fix(&source, &mut file)
        } else {
            check::run(&source.bytes, Arc::clone(&source.options), self.llvm)
        };
        if source.is_bitcode {
            // Their edits are to text that is in no file.
            result.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
        }
        self.describe(&source, &result, &mut file);
        if self.is_only_file {
            // The process is about to end, which frees a large document much faster.
            std::mem::forget(result);
        }
        Ok(Some(file))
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

    fn describe(&self, source: &Source, result: &CheckResult, file: &mut FileResult) {
        let CheckResult { document, diagnostics, .. } = result;
        let report = &mut file.report;
        report.path.clone_from(&source.path);
        report.diagnostics = report::locate(&source.bytes, document, diagnostics);
        let names_source = |it: &Diagnostic| self.args.source_locations || !it.metrics.is_empty();
        if self.args.output_format == Format::Json || diagnostics.iter().any(names_source) {
            report::add_context(document, diagnostics, &mut report.diagnostics);
        }
        let mut located = diagnostics.iter().zip(&report.diagnostics);
        file.lacks_debug_info = !document.is_lit_test()
            && located.any(|(it, located)| {
                names_source(it) && located.function.is_some() && located.source.is_none()
            });
        if self.args.output_format == Format::Full && !self.args.statistics && !self.args.diff {
            let coloured = if self.is_filter {
                terminal::colours_stderr()
            } else {
                terminal::colours_stdout()
            };
            let places = report.diagnostics.iter().map(|it| it.source.as_ref());
            let places = Vec::from_iter(places.filter(|_| self.args.source_locations));
            report.excerpts = report::full::render_in_source(
                &source.path,
                document,
                diagnostics,
                &places,
                coloured,
            );
        }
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

    /// `reports` are that of the file, and then those of its source files.
    fn print_file(&self, file: &FileResult, reports: &[FileReport]) -> Result<Status> {
        let (FileResult { output, warnings, .. }, report) = (file, &reports[0]);
        if self.args.diff {
            terminal::print_patch(output)?
        } else {
            terminal::print_verbatim(output)?
        }
        if !self.args.statistics && !self.args.diff {
            reports.iter().try_for_each(|it| self.print(&self.args.output_format.lines(it)))?;
        }
        let about = |message| format!("{}: {message}", report::name(&report.path));
        warnings.iter().map(about).for_each(terminal::warn);
        Ok(report.failures.iter().map(about).map(terminal::fail).max().unwrap_or_default())
    }

    fn print(&self, text: &str) -> Result<()> {
        match (self.is_filter, self.args.output_format) {
            (true, _) => terminal::report(text),
            (false, Format::Full) => terminal::print_rendered(text.as_bytes())?,
            (false, _) => terminal::print_verbatim(text.as_bytes())?,
        }
        Ok(())
    }
}

impl FileResult {
    fn failed(input: &Input, error: &anyhow::Error) -> Self {
        let (path, failures) = (input.file.path.clone(), vec![format!("{error:#}")]);
        Self { report: FileReport { path, failures, ..FileReport::default() }, ..Self::default() }
    }
}

impl From<Threshold> for Severity {
    fn from(threshold: Threshold) -> Self {
        match threshold {
            Threshold::Error => Self::Error,
            Threshold::Warning => Self::Warning,
            Threshold::Hint => Self::Hint,
        }
    }
}
