//! `irlens run`.

use std::io::{
    Write, {self},
};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, process};

use anyhow::{Context, Result, bail};
use protocol::tools::{Call, Termination};
use tools::Compiled;

use super::{print_notes, tool_input, with_spinner};
use crate::cli::flags::{ConfigFlags, TargetFlags};
use crate::cli::input::InputArgs;
use crate::cli::pool::llvm;
use crate::cli::status::Status;
use crate::cli::terminal;
use crate::{files, report};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// A .ll or .bc file, or `-` for standard input
    file: PathBuf,
    /// The function as @NAME [default: @main], then its arguments: numbers, and strings for
    /// pointers
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// Stop the program after this long
    #[arg(long, value_name = "SECONDS", default_value_t = tools::RUN_TIME_LIMIT)]
    time_limit: u32,
    /// Give the program this file, or `-`, as its standard input
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFlags,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let Args { file, mut arguments, time_limit, stdin, config } = args;
    let function = match arguments.first() {
        Some(first) if first.starts_with('@') => arguments.remove(0),
        _ => "@main".into(),
    };
    let (source, document) = InputArgs { file, target: TargetFlags::default(), config }.load()?;
    let input = tool_input(&source, &document, Some(&function))?;
    let call = Call {
        arguments,
        stdin: stdin.as_deref().map(read).transpose()?.unwrap_or_default().into(),
        folder: env::current_dir().ok().map(|folder| folder.to_string_lossy().into()),
        time_limit: Duration::from_secs(time_limit.into()),
    };
    let Compiled { product, notes } = with_spinner("running", || tools::run(&input, call, llvm()))?;

    print_notes(&notes);
    terminal::print_rendered(&product.stdout)?;
    // There is nowhere left to report a failure to report.
    let _ = io::stderr().write_all(&product.stderr);
    let is_mid_line = product.stdout.last().is_some_and(|&last| last != b'\n');
    let summary = report::tools::termination(&function, &product.termination, time_limit);
    match product.termination {
        Termination::Returned(Some(value)) => {
            terminal::print(&format!("{}{value}\n", if is_mid_line { "\n" } else { "" }))?;
        }
        Termination::Returned(None) | Termination::Exited(0) => {}
        Termination::Exited(status) => {
            terminal::note(summary);
            process::exit(status)
        }
        Termination::Crashed(_) => {
            terminal::fail(summary);
            return Ok(Status::Findings);
        }
        Termination::TimedOut => bail!("{summary}; --time-limit raises it"),
        Termination::TooMuchOutput => bail!(summary),
    }
    Ok(Status::Success)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes =
        if path == Path::new("-") { files::read_from(io::stdin()) } else { files::read(path) };
    bytes.with_context(|| format!("cannot read {}", path.display()))
}
