//! `irlens run`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, process};

use anyhow::{Context, Result, bail};
use interpret::Options;
use protocol::tools::{Call, Termination};
use tools::{Compiled, ToolInput};

use super::{checked_run, print_notes, with_spinner};
use crate::cli::flags::{ConfigFlags, TargetFlags};
use crate::cli::input::InputArgs;
use crate::cli::pool::llvm;
use crate::cli::status::Status;
use crate::cli::terminal;
use crate::running::passes::Passes;
use crate::running::reports::{CRASH, RunReport};
use crate::running::system::Stream;
use crate::running::{self, Invocation, Spot, Unit};
use crate::{files, report};

/// The default time limit in the interpreter, which is slower than machine code, in seconds.
const CHECKED_TIME_LIMIT: u32 = 300;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// A .ll or .bc file, or `-` for standard input
    file: PathBuf,
    /// The function as @NAME [default: @main], then its arguments: numbers, and strings for
    /// pointers
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// Link this module too; may be repeated
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Run these passes on each module first
    #[arg(short, long, value_name = "PASSES")]
    passes: Option<String>,
    /// Stop the program after this long [default: 10, or 300 with --checked]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u32>,
    /// Give the program this file, or `-`, as its standard input
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// How to report a fault. With json, standard error holds nothing else
    #[arg(long, value_name = "FORMAT", default_value = "full")]
    output_format: OutputFormat,
    #[command(flatten)]
    checks: CheckFlags,
    #[command(flatten)]
    config: ConfigFlags,
}

/// Each of these flags implies `--checked`.
#[derive(clap::Args)]
#[command(next_help_heading = "Checked run")]
struct CheckFlags {
    /// Interpret the program, and stop at the first undefined behaviour
    #[arg(long)]
    checked: bool,
    /// Print each instruction with its result
    #[arg(long)]
    trace: bool,
    /// At the end, report heap memory that nothing points to
    #[arg(long)]
    leaks: bool,
    /// The size of the program's stack [default: 8]
    #[arg(long, value_name = "MIB")]
    stack_limit: Option<u32>,
    /// The memory that the program may allocate [default: 1024]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum OutputFormat {
    Full,
    Json,
}

/// A program that is loaded, and what the user wants done with it.
pub(super) struct Job {
    pub units: Vec<Unit>,
    pub passes: Option<Passes<'static>>,
    pub invocation: Invocation,
    pub stdin: Vec<u8>,
    pub seconds: u32,
    pub wants_leaks: bool,
    pub console: Console,
}

/// Where the program's output and the reports go.
pub(super) struct Console {
    format: OutputFormat,
    /// Standard output does not end in a line feed.
    is_mid_line: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let Args {
        file,
        mut arguments,
        with,
        passes,
        time_limit,
        stdin,
        output_format,
        checks,
        config,
    } = args;
    let function = match arguments.first() {
        Some(first) if first.starts_with('@') => arguments.remove(0),
        _ => "@main".into(),
    };
    let mut input = InputArgs { file, target: TargetFlags::default(), config };
    let (source, document) = input.load()?;
    let pipeline = passes.map(|passes| source.config.pipelines().expand(&passes)).transpose()?;
    let mut units = vec![Unit::new(source.path, source.bytes, document)?];
    for file in with {
        input.file = file;
        let (source, document) = input.load()?;
        units.push(Unit::new(source.path, source.bytes, document)?);
    }
    running::lead_with(&function, &mut units)?;
    let default_seconds = if checks.is_on() { CHECKED_TIME_LIMIT } else { tools::RUN_TIME_LIMIT };
    let job = Job {
        units,
        passes: pipeline.map(|pipeline| Passes { pipeline, llvm: llvm() }),
        invocation: Invocation { function, arguments, options: checks.options() },
        stdin: stdin.as_deref().map(read).transpose()?.unwrap_or_default(),
        seconds: time_limit.unwrap_or(default_seconds),
        wants_leaks: checks.leaks,
        console: Console { format: output_format, is_mid_line: false },
    };
    if checks.is_on() { checked_run::run(job) } else { run_compiled(job) }
}

impl CheckFlags {
    fn is_on(&self) -> bool {
        self.checked || self.trace || self.leaks || self.stack_limit.or(self.memory_limit).is_some()
    }

    fn options(&self) -> Options {
        let (default, bytes) = (Options::default(), |mebibytes| u64::from(mebibytes) << 20);
        Options {
            trace: self.trace,
            is_interactive: self.trace || io::stdout().is_terminal(),
            stack_limit: self.stack_limit.map_or(default.stack_limit, bytes),
            memory_limit: self.memory_limit.map_or(default.memory_limit, bytes),
            ..default
        }
    }
}

fn run_compiled(job: Job) -> Result<Status> {
    let units = job.optimized()?.unwrap_or_else(|| job.units.clone());
    let Job {
        invocation: Invocation { function, arguments, .. }, stdin, seconds, mut console, ..
    } = job;
    let entries = std::iter::once(Some(&*function)).chain(std::iter::repeat(None));
    let inputs = units.iter().zip(entries).map(|(unit, entry)| unit.input(entry));
    let inputs: Vec<ToolInput> = inputs.collect::<Result<_>>()?;
    let call = Call {
        arguments,
        stdin: stdin.into(),
        folder: env::current_dir().ok().map(|folder| folder.to_string_lossy().into()),
        time_limit: Duration::from_secs(seconds.into()),
    };
    let (Compiled { product, notes }, stack) =
        with_spinner("running", || tools::run_linked(&inputs, call, llvm()))?;

    console.notes(&notes);
    console.print(Stream::Output, &product.stdout)?;
    console.print(Stream::Error, &product.stderr)?;
    let summary = report::tools::termination(&function, &product.termination, seconds);
    match product.termination {
        Termination::Returned(value) => console.end_with_result(value),
        Termination::Exited(status) => console.end_with_status(&function, status),
        Termination::Crashed(_) => {
            let stack = stack.iter().filter_map(|it| Spot::of_line(&units, it.module, it.line));
            let mut report = RunReport::new(&units, CRASH, summary, stack.collect());
            report.help = Some(
                "--checked stops at the first fault, which may come earlier, and explains it"
                    .into(),
            );
            let note =
                "the crash comes after this returns, as when the stack or the heap was overwritten";
            let last_return = report.stack.first().filter(|_| product.site.is_after_return);
            report.notes.extend(last_return.map(|&spot| (spot, note.into())));
            console.report(&[report]);
            Ok(Status::Findings)
        }
        Termination::TimedOut => bail!("{summary}; --time-limit raises it"),
        Termination::TooMuchOutput => bail!(summary),
    }
}

impl Job {
    /// The units after the passes, if there are any.
    pub fn optimized(&self) -> Result<Option<Vec<Unit>>> {
        let Some(passes) = &self.passes else { return Ok(None) };
        let apply = |unit| {
            let (unit, notes) = with_spinner("running passes", || passes.apply(unit))?;
            self.console.notes(&notes);
            Ok(unit)
        };
        let mut units = self.units.iter().map(apply).collect::<Result<Vec<_>>>()?;
        running::lead_with(&self.invocation.function, &mut units[..1])
            .context("after the passes")?;
        Ok(Some(units))
    }
}

impl Console {
    pub fn notes(&self, notes: &[String]) {
        if self.format == OutputFormat::Full {
            print_notes(notes);
        }
    }

    pub fn print(&mut self, stream: Stream, bytes: &[u8]) -> Result<()> {
        if stream == Stream::Error && self.format == OutputFormat::Full {
            // There is nowhere left to report a failure to report.
            let _ = io::stderr().write_all(bytes);
            return Ok(());
        }
        self.is_mid_line = bytes.last().map_or(self.is_mid_line, |&last| last != b'\n');
        terminal::print_rendered(bytes)
    }

    pub fn report(&self, reports: &[RunReport]) {
        terminal::report(&match self.format {
            OutputFormat::Full => {
                itertools::join(reports.iter().map(|it| it.text(terminal::colours_stderr())), "\n")
            }
            OutputFormat::Json => {
                report::json::text(&Vec::from_iter(reports.iter().map(RunReport::json)))
            }
        });
    }

    pub fn print_result(&self, value: Option<String>) -> Result<()> {
        let gap = if self.is_mid_line { "\n" } else { "" };
        value.map_or(Ok(()), |value| terminal::print(&format!("{gap}{value}\n")))
    }

    pub fn end_with_result(&self, value: Option<String>) -> Result<Status> {
        self.report(&[]);
        self.print_result(value).map(|()| Status::Success)
    }

    /// irlens ends as the program did.
    pub fn end_with_status(&self, function: &str, status: i32) -> Result<Status> {
        self.report(&[]);
        if status == 0 {
            return Ok(Status::Success);
        } else if self.format == OutputFormat::Full {
            terminal::note(report::tools::termination(function, &Termination::Exited(status), 0));
        }
        process::exit(status)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes =
        if path == Path::new("-") { files::read_from(io::stdin()) } else { files::read(path) };
    bytes.with_context(|| format!("cannot read {}", path.display()))
}
