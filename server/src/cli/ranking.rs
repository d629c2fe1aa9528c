//! `irlens report`.

use anyhow::Result;
use rayon::prelude::*;

use super::flags::{TableFormat, TargetFlags};
use super::input::{self, Input, PathsArgs, Source};
use super::pool::llvm;
use super::status::Status;
use super::{batch, profiles, terminal};
use crate::files::FileKinds;
use crate::report::profile::Ranking;
use crate::report::{self, source_lines};

/// How many loops and functions are shown to people.
const DEFAULT_LIMIT: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// How to print the report
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output_format: TableFormat,
    /// Show this many loops and functions [default: 20, or all in JSON]
    #[arg(long, value_name = "COUNT", help_heading = "Output")]
    limit: Option<usize>,
    #[command(flatten)]
    paths: PathsArgs,
    #[command(flatten)]
    target: TargetFlags,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (inputs, mut status) = args.paths.find(FileKinds::All)?;
    let (overrides, bar) = (args.target.overrides(), profiles::progress_bar());
    let profile = |input: &Input| {
        let source = Source::read_if_ir(input, &overrides, Some(llvm()))?;
        source.map(|source| profiles::of(&source.document(), |_| true, &bar)).transpose()
    };
    let results = inputs.files.par_iter().map(|input| batch::catch_panic(|| profile(input)));
    let results: Vec<_> = results.collect();
    bar.finish_and_clear();

    let mut files = Vec::new();
    for (Input { file, .. }, result) in inputs.files.iter().zip(results) {
        let fail =
            |reason: &String| terminal::fail(format!("{}: {reason}", report::name(&file.path)));
        match result {
            Ok(Some(profiles)) => {
                status = profiles.failures.iter().map(fail).fold(status, Status::max);
                files.push((&*file.path, profiles.functions));
            }
            Ok(None) => input::note_skipped(file),
            Err(error) => status = fail(&format!("{error:#}")),
        }
    }
    if files.is_empty() && status != Status::Failure {
        return Ok(input::nothing_read(&inputs));
    }
    let all =
        || files.iter().flat_map(|(path, functions)| functions.iter().map(move |it| (*path, it)));
    let (ranking, limit) = (Ranking::new(all()), args.limit.unwrap_or(DEFAULT_LIMIT));
    match args.output_format {
        TableFormat::Text => terminal::print(&ranking.text(limit))?,
        TableFormat::Markdown => terminal::print(&ranking.markdown(limit))?,
        TableFormat::Json => {
            terminal::print_verbatim(ranking.json(args.limit.unwrap_or(usize::MAX)).as_bytes())?
        }
    }
    match all().next() {
        None if status == Status::Success => terminal::note("These files define no function."),
        Some(_) if all().all(|(_, it)| it.source.is_none()) => {
            terminal::note(source_lines::NO_DEBUG_INFO)
        }
        _ => {}
    }
    Ok(status)
}
