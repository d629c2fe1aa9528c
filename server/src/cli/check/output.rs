//! What a check prints and writes, and its exit status.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Context, Result};
use document::wording::counted;
use protocol::request::Failure;

use super::Args;
use super::file::FileResult;
use super::totals::Totals;
use crate::cli::input::{self, Input, Inputs};
use crate::cli::status::Status;
use crate::cli::terminal;
use crate::files;
use crate::report::{self, Baseline, FileReport, Format, source_lines};

pub(super) struct Output<'a> {
    args: &'a Args,
    /// Whether standard output carries fixed text, so that diagnostics go to standard error.
    is_filter: bool,
    /// The baseline that is read or written.
    baseline: Option<Baseline>,
    status: Status,
    totals: Totals,
    /// The reports that are printed or recorded at the end.
    reports: Vec<FileReport>,
    without_llvm: Option<Failure>,
    lacks_debug_info: bool,
}

impl<'a> Output<'a> {
    pub fn new(args: &'a Args, is_filter: bool, status: Status) -> Result<Self> {
        let written = args.write_baseline.as_deref().map(Baseline::read_or_new);
        let baseline = args.baseline.as_deref().map(Baseline::read).or(written).transpose()?;
        let (totals, reports) = Default::default();
        Ok(Self {
            args,
            is_filter,
            baseline,
            status,
            totals,
            reports,
            without_llvm: None,
            lacks_debug_info: false,
        })
    }

    /// Takes a file's result. There is none for a file that was skipped.
    pub fn add(&mut self, input: &Input, result: Option<FileResult>) -> Result<()> {
        let Some(FileResult {
            mut report,
            output,
            warnings,
            fixed,
            has_gaps,
            lacks_debug_info,
            without_llvm,
            ..
        }) = result
        else {
            input::note_skipped(&input.file);
            return Ok(());
        };
        if let Some(baseline) = self.baseline.as_ref().filter(|_| self.args.baseline.is_some()) {
            let (hidden, unmatched) = baseline.hide(&mut report);
            self.totals.hidden += hidden;
            self.totals.outdated +=
                if report.failures.is_empty() && !has_gaps { unmatched } else { 0 };
        }
        self.totals.add(&report, fixed);
        self.totals.files_with_gaps += usize::from(has_gaps);
        self.without_llvm = self.without_llvm.take().or(without_llvm);
        self.lacks_debug_info |= lacks_debug_info && !report.diagnostics.is_empty();
        if self.args.diff {
            terminal::print_patch(&output)?
        } else {
            terminal::print_verbatim(&output)?
        }
        let (name, failures) = (report::name(&report.path), report.failures.clone());
        self.show(report)?;
        warnings.iter().for_each(|warning| terminal::warn(format!("{name}: {warning}")));
        failures.iter().for_each(|failure| self.fail(format!("{name}: {failure}")));
        Ok(())
    }

    pub fn fail(&mut self, reason: impl Display) {
        self.status = terminal::fail(reason);
    }

    pub fn finish(mut self, inputs: &Inputs) -> Result<Status> {
        let args = self.args;
        if self.totals.files == 0 && self.status != Status::Failure {
            self.status = input::nothing_read(inputs);
        }
        if let Some(failure) = self.without_llvm.take() {
            self.fail(format!(
                "{failure}\nonly irlens's own checks ran; pass --no-llvm to ask for just those"
            ));
        }
        let is_complete = self.status != Status::Failure;
        if let Some(path) = &args.write_baseline {
            return self.write_baseline(path, is_complete);
        } else if args.statistics {
            self.print(&self.totals.statistics(args.output_format == Format::Json))?;
        } else if args.output_format.is_document() {
            self.print(&args.output_format.document(&self.reports, is_complete))?;
        }
        if self.lacks_debug_info {
            terminal::note(source_lines::NO_DEBUG_INFO);
        }
        terminal::note(self.totals.summary(args, !is_complete));
        let fails = self.totals.reaches(args.fail_on.into()) || args.diff && self.totals.fixed > 0;
        Ok(if fails { self.status.max(Status::Findings) } else { self.status })
    }

    fn show(&mut self, report: FileReport) -> Result<()> {
        let args = self.args;
        if args.write_baseline.is_some() {
            self.reports.push(report);
            return Ok(());
        }
        let parts = if args.source_locations { source_lines::split(report) } else { vec![report] };
        if args.output_format.is_document() {
            self.reports.extend(parts);
        } else if !args.statistics && !args.diff {
            parts.iter().try_for_each(|part| self.print(&args.output_format.lines(part)))?;
        }
        Ok(())
    }

    fn write_baseline(self, path: &Path, is_complete: bool) -> Result<Status> {
        let name = report::name(path);
        let Some(mut baseline) = self.baseline.filter(|_| is_complete) else {
            return Ok(terminal::fail(format!("the run is incomplete, so {name} was not written")));
        };
        baseline.record(&self.reports);
        files::write(path, baseline.text().as_bytes())
            .with_context(|| format!("cannot write {name}"))?;
        let count: usize = self.reports.iter().map(|report| report.diagnostics.len()).sum();
        let (files, findings) = (counted(self.totals.files, "file"), counted(count, "finding"));
        terminal::note(format!("Checked {files}: {findings} recorded in {name}."));
        Ok(Status::Success)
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
