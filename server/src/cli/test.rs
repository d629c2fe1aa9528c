//! `irlens test`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use document::Edit;
use document::wording::counted;
use itertools::Itertools;
use syntax::lit::{LitTest, Script};
use tokio_util::sync::CancellationToken;
use tools::Scope;

use super::input::{Input, PathsArgs, Source};
use super::pool::POOL;
use super::status::Status;
use super::{batch, terminal};
use crate::config::{Overrides, is_test_input};
use crate::files::{self, FileKinds};
use crate::lit::{self, Outcome, TestFile, Toolchain, Update, Verdict};
use crate::report::{self, FileReport, Format};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Check or update only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Write the checks afresh, with LLVM's script for each test
    #[arg(long, conflicts_with = "output_format")]
    update: bool,
    /// With --update: write nothing; print the changes, and exit 1 if there are any
    #[arg(long, requires = "update")]
    diff: bool,
    /// The folder `llvm/utils` of LLVM's source, which has the scripts [env: IRLENS_LLVM_UTILS]
    #[arg(long, value_name = "DIR")]
    llvm_utils: Option<PathBuf>,
    /// Stop a test after this long [default: IRLENS_TIME_LIMIT, or else 120]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    time_limit: Option<u32>,
    /// How to print failures
    #[arg(long, value_name = "FORMAT", default_value = "full", help_heading = "Output")]
    output_format: Format,
    /// Also print all that lit says about each failure
    #[arg(long, short, help_heading = "Output")]
    verbose: bool,
    #[command(flatten)]
    paths: PathsArgs,
}

/// What every test of one run shares.
struct Runner<'a> {
    args: &'a Args,
    toolchain: Toolchain<'a>,
    limit: Duration,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (inputs, mut status) = args.paths.find(FileKinds::Tests)?;
    let mut tests = Vec::new();
    for input in &inputs.files {
        match args.select(input) {
            Ok(test) => tests.extend(test.map(|test| (input, test))),
            Err(error) => status = terminal::fail(error.context(report::name(&input.file.path))),
        }
    }
    if tests.is_empty() {
        let wanted =
            if args.update { "test with generated checks" } else { "file with a RUN line" };
        let with = args.function.iter().map(|name| format!(" and a function `{name}`")).join("");
        ensure!(status == Status::Failure, "no {wanted}{with} was found");
        return Ok(status);
    }
    let limit = args.time_limit.map(|seconds| Duration::from_secs(seconds.into()));
    let limit = limit.or(POOL.time_limit()?).unwrap_or(lit::TIME_LIMIT);
    let runner = Runner { args, toolchain: Toolchain::find(&POOL)?, limit };
    let (inputs, tests): (Vec<_>, Vec<_>) = tests.into_iter().unzip();
    Ok(status.max(if args.update {
        runner.update(&inputs)?
    } else {
        runner.test(&inputs, &tests)?
    }))
}

impl Args {
    /// The test to run for a file. One that was met in a folder is passed over if it is not wanted.
    fn select(&self, input: &Input) -> Result<Option<TestFile>> {
        ensure!(!input.file.is_stdin, "a test must be a file");
        let (path, is_named) = (files::absolute(&input.file.path), input.file.is_named);
        let bytes = files::read(&path).context("cannot read it")?;
        let text = document::decode(&bytes);
        if Script::parse(&text).lines.is_empty() || !is_named && is_test_input(&path) {
            ensure!(!is_named, "it has no RUN line");
            return Ok(None);
        }
        // Checks that someone wrote are replaced only in a file that is named.
        if self.update && !is_named && LitTest::parse(&text).update_script().is_none() {
            return Ok(None);
        }
        let Some(name) = &self.function else {
            return Ok(Some(TestFile { path, content: None, is_narrowed: false }));
        };
        let document = document::parse(&text);
        match ide::check_lines::narrowed(&document, name) {
            Some(edits) => Ok(Some(TestFile {
                path,
                content: Some(Edit::apply(&bytes, &edits)),
                is_narrowed: true,
            })),
            None if is_named => {
                tools::find_function(&document, &Scope::Function(name.clone()))?;
                Ok(None)
            }
            None => Ok(None),
        }
    }
}

impl Runner<'_> {
    fn test(&self, inputs: &[&Input], tests: &[TestFile]) -> Result<Status> {
        let (format, bar) = (self.args.output_format, batch::progress_bar(tests.len()));
        let (mut counts, mut reports) = (BTreeMap::<Verdict, usize>::new(), BTreeMap::new());
        let mut receive = |index: usize, outcome: Outcome| {
            *counts.entry(outcome.verdict).or_default() += 1;
            let report = self.report(inputs[index], &tests[index], &outcome)?;
            bar.inc(1);
            if outcome.verdict == Verdict::Failed {
                bar.suspend(|| self.print(&report, &outcome))?;
            }
            reports.extend(format.is_document().then_some((index, report)));
            Ok(())
        };
        lit::run(&self.toolchain, tests, self.limit, &CancellationToken::new(), &mut receive)?;
        bar.finish_and_clear();
        let reports = reports.into_values().collect_vec();
        terminal::print_verbatim(format.document(&reports, true).as_bytes())?;
        let part = |(verdict, count): (&Verdict, &usize)| match verdict {
            Verdict::Passed => format!("{count} passed"),
            Verdict::Failed => format!("{count} failed"),
            Verdict::ExpectedFailure => format!("{count} failed as expected"),
            Verdict::Unsupported => format!("{count} unsupported"),
        };
        let (total, parts) = (counted(tests.len(), "test"), counts.iter().map(part).join(", "));
        terminal::note(format!("Ran {total}: {parts}."));
        Ok(if counts.contains_key(&Verdict::Failed) { Status::Findings } else { Status::Success })
    }

    fn report(&self, input: &Input, test: &TestFile, outcome: &Outcome) -> Result<FileReport> {
        let (path, is_skipped) = (input.file.path.clone(), outcome.verdict == Verdict::Unsupported);
        let mut report = FileReport { path, is_skipped, ..FileReport::default() };
        if outcome.verdict == Verdict::Failed {
            let bytes = files::read(&test.path).with_context(|| report::name(&report.path))?;
            let document = document::parse(&document::decode(&bytes));
            let diagnostics = outcome.diagnostics(&document, &test.path);
            report.diagnostics = report::locate(&bytes, &document, &diagnostics);
            let coloured = terminal::colours_stdout();
            let file = (&*report.path, &document);
            report::full::add_excerpts(
                file,
                &diagnostics,
                &mut report.diagnostics,
                false,
                coloured,
            );
        }
        Ok(report)
    }

    fn print(&self, report: &FileReport, outcome: &Outcome) -> Result<()> {
        if self.args.verbose {
            terminal::note(&outcome.output);
        }
        let lines = self.args.output_format.lines(report);
        match self.args.output_format {
            Format::Full => terminal::print_rendered(lines.as_bytes()),
            _ => terminal::print_verbatim(lines.as_bytes()),
        }
    }

    fn update(&self, inputs: &[&Input]) -> Result<Status> {
        let update = Update {
            toolchain: &self.toolchain,
            utils: self.args.llvm_utils.as_deref(),
            function: self.args.function.as_deref().map(|name| name.trim_start_matches('@')),
            limit: self.limit,
            cancellation: &CancellationToken::new(),
        };
        let job = |input: &&Input| {
            let source = Source::read_if_ir(input, &Overrides::default(), None)?;
            let source = source.context("it is not IR")?;
            let updated = update.run(&files::absolute(&source.path), &source.bytes)?;
            if !self.args.diff {
                source.overwrite(&updated.bytes)?;
            }
            Ok((
                report::diff::unified(&source.path, &source.bytes, &updated.bytes),
                updated.warnings,
            ))
        };
        let (mut status, mut changed, mut unchanged) = (Status::Success, 0, 0);
        batch::run(inputs, job, |input, result| {
            let name = report::name(&input.file.path);
            match result {
                Ok((patch, warnings)) => {
                    warnings
                        .iter()
                        .for_each(|warning| terminal::warn(format!("{name}: {warning}")));
                    *if patch.is_empty() { &mut unchanged } else { &mut changed } += 1;
                    terminal::print_patch(if self.args.diff { &patch } else { &[] })?;
                }
                Err(error) => status = terminal::fail(format!("{name}: not updated: {error:#}")),
            }
            Ok(())
        })?;
        let would = if self.args.diff { "would be " } else { "" };
        let count = counted(changed, "test");
        terminal::note(format!("{count} {would}updated, {unchanged} left unchanged."));
        Ok(if self.args.diff && changed > 0 { status.max(Status::Findings) } else { status })
    }
}
