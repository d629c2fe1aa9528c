//! `irlens check`.

mod file;
mod output;
mod programs;
mod totals;

use std::path::PathBuf;

use anyhow::{Result, bail};
use document::{Applicability, Severity};
use file::{Checker, FileResult};
use output::Output;
use programs::Programs;

use super::batch;
use super::flags::TargetFlags;
use super::input::{Input, PathsArgs};
use super::status::Status;
use crate::config::{Overrides, Selection, Selector};
use crate::files::FileKinds;
use crate::report::Format;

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
    /// Take the files for one program, and check them against each other
    #[arg(long, help_heading = "Project")]
    link: bool,
    /// Report only the findings that this file does not list
    #[arg(long, value_name = "FILE", help_heading = "Project")]
    baseline: Option<PathBuf>,
    /// List the findings in this file, in place of reporting them
    #[arg(long, value_name = "FILE", help_heading = "Project", conflicts_with_all = ["baseline", "diff", "statistics"])]
    write_baseline: Option<PathBuf>,
    /// Neither read nor write the cache of results [env: IRLENS_CACHE_DIR names its folder]
    #[arg(long, help_heading = "Project")]
    no_cache: bool,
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

pub(super) fn run(args: Args) -> Result<Status> {
    if args.statistics
        && !matches!(args.output_format, Format::Full | Format::Concise | Format::Json)
    {
        bail!("--statistics prints text or JSON, so it takes no other --output-format");
    }
    let (inputs, status) = args.paths.find(FileKinds::All)?;
    let files = &inputs.files;
    let is_filter = args.fix && !args.diff && files.iter().any(|input| input.file.is_stdin);
    let mut output = Output::new(&args, is_filter, status)?;
    let checker = Checker::new(&args, files.len() == 1, is_filter);
    let programs = match () {
        () if args.diff => Programs::default(),
        () if args.link => Programs::of_all(files),
        () => Programs::configured(files),
    };
    // A program's findings are known only once all of its files are read.
    let mut held = Vec::new();
    let receive = |input: &Input, result: Result<Option<FileResult>>| {
        let result = result.unwrap_or_else(|error| Some(FileResult::failed(input, &error)));
        if programs.is_empty() {
            return output.add(input, result);
        }
        held.push(result);
        Ok(())
    };
    batch::run(files, |input| checker.check(input, programs.holds(input)), receive)?;
    programs.check(&checker, files, &mut held).into_iter().for_each(|failure| output.fail(failure));
    files.iter().zip(held).try_for_each(|(input, result)| output.add(input, result))?;
    checker.cache.inspect(|(cache, _)| cache.trim());
    output.finish(&inputs)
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

impl From<Threshold> for Severity {
    fn from(threshold: Threshold) -> Self {
        match threshold {
            Threshold::Error => Self::Error,
            Threshold::Warning => Self::Warning,
            Threshold::Hint => Self::Hint,
        }
    }
}
