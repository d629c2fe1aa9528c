//! `irlens reduce`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::output::Output;
use super::{spinner, tool_input};
use crate::cli::input::InputArgs;
use crate::cli::pool::llvm;
use crate::cli::status::Status;
use crate::cli::terminal;
use crate::reduce::probe::Probe;
use crate::reduce::{
    Reduction, {self},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// What must stay: a rule's warning, `crash`, `remark:REGEX`, `output:REGEX` or `miscompile`
    #[arg(long, value_name = "WHAT", required_unless_present = "test")]
    keep: Option<String>,
    /// Keep whatever this program accepts: it gets a file, and exits with 0 if that is of interest
    #[arg(long, value_name = "SCRIPT", conflicts_with = "keep")]
    test: Option<String>,
    /// The passes that show it [default: the test's own, then compiling, then `default<O2>`]
    #[arg(long, short, value_name = "PIPELINE")]
    passes: Option<String>,
    /// The level at which to compile
    #[arg(short = 'O', default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// Stop after this long, with the smallest file so far
    #[arg(long, value_name = "SECONDS", default_value_t = reduce::TIME_LIMIT)]
    time_limit: u32,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(clap::Args)]
pub(in crate::cli) struct ProbeArgs {
    probe: PathBuf,
    candidate: PathBuf,
}

pub(super) fn run(mut args: Args) -> Result<Status> {
    args.input.config.build.is_ignored = true;
    let (source, document) = args.input.load()?;
    let output = Output::apart_from(&source, args.output.as_deref(), "the reduced module")?;
    let reduction = Reduction {
        input: &tool_input(&source, &document, None)?,
        config: &source.config,
        llvm: llvm(),
        keep: args.keep.as_deref().or(args.test.as_deref()).unwrap_or_default(),
        is_script: args.test.is_some(),
        triggers: reduce::triggers(&document, args.passes, args.level),
        time_limit: Duration::from_secs(args.time_limit.into()),
    };
    let spinner = spinner("reducing");
    let reduced = reduction.run(
        |progress| spinner.set_message(format!("reducing {progress}")),
        &CancellationToken::new(),
    )?;
    drop(spinner);
    output.write(&reduced.text)?;
    terminal::note(reduced.summary);
    Ok(Status::Success)
}

pub(super) fn probe(args: &ProbeArgs) -> Result<Status> {
    let is_accepted = Probe::run(&args.probe, &args.candidate, llvm())?;
    Ok(if is_accepted { Status::Success } else { Status::Findings })
}
