//! The commands that hand a whole module to LLVM, and the lists that go with them.

mod cfg;
mod checked_run;
mod compile;
mod lists;
mod opt;
mod output;
mod reduce;
mod run;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use document::Document;
use indicatif::{ProgressBar, ProgressFinish};
use syntax::TextSize;
use tools::{Program, Scope, ToolChoice, ToolInput};

use super::input::Source;
use super::pool::llvm;
use super::status::Status;
use super::terminal;
use crate::files;
use crate::reduce::probe;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run passes, and show the result
    Opt(opt::Args),
    /// Compile to assembly, an object file or bitcode
    Compile(compile::Args),
    /// Run a program or a function, with or without checks for undefined behaviour
    Run(run::Args),
    /// Start a debug adapter on standard input and output
    Debug,
    /// Print a function's control-flow graph
    Cfg(cfg::Args),
    /// Shrink a file while it keeps a warning, a crash or some other behaviour
    Reduce(reduce::Args),
    #[command(name = probe::COMMAND, hide = true)]
    ReduceProbe(reduce::ProbeArgs),
    /// List the passes and the named pipelines
    Passes(lists::PassesArgs),
    /// List the targets, or one target's CPUs and features
    Targets(lists::TargetsArgs),
}

pub(super) fn run(command: Command) -> Result<Status> {
    match command {
        Command::Opt(args) => opt::run(&args),
        Command::Compile(args) => compile::run(&args),
        Command::Run(args) => run::run(args),
        Command::Debug => crate::dap::serve(llvm()).map(|()| Status::Success),
        Command::Cfg(args) => cfg::run(&args),
        Command::Reduce(args) => reduce::run(args),
        Command::ReduceProbe(args) => reduce::probe(&args),
        Command::Passes(args) => lists::passes(&args),
        Command::Targets(args) => lists::targets(&args),
    }
}

/// The user's own flags for `opt` or `llc`.
#[derive(clap::Args)]
struct ExtraFlags {
    /// Give this flag to LLVM's own program too, as in --llvm-arg=-unroll-count=4
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    llvm_arg: Vec<String>,
}

impl ExtraFlags {
    /// The input for a tool that does the work of `program`.
    fn tool_input(
        &self,
        program: Program,
        source: &Source,
        document: &Document,
        function: Option<&str>,
    ) -> Result<ToolInput> {
        let extra_flags =
            &Vec::from_iter(self.llvm_arg.iter().map(|flag| with_absolute_path(flag)));
        let has_use = document.is_lit_test() || !extra_flags.is_empty();
        let choice =
            ToolChoice { program, extra_flags, has_programs: has_use && llvm().has_programs() };
        input_for(Some(choice), source, document, function)
    }
}

/// The program runs in another folder, so a value that names a file here must lead from the root.
fn with_absolute_path(flag: &str) -> String {
    let is_path = |value: &str| value.contains('/') || Path::new(value).is_file();
    match flag.split_once('=').filter(|(_, value)| is_path(value)) {
        Some((name, path)) => format!("{name}={}", files::absolute(path.as_ref()).display()),
        None => flag.into(),
    }
}

fn tool_input(source: &Source, document: &Document, function: Option<&str>) -> Result<ToolInput> {
    input_for(None, source, document, function)
}

fn input_for(
    choice: Option<ToolChoice>,
    source: &Source,
    document: &Document,
    function: Option<&str>,
) -> Result<ToolInput> {
    let scope =
        function.map_or(Scope::Module(TextSize::new(0)), |name| Scope::Function(name.into()));
    let count = document.modules().count();
    if function.is_none() && count > 1 {
        terminal::warn(format!("the file holds {count} modules; this is for the first"));
    }
    let name = if source.is_stdin { "<stdin>".into() } else { source.path.to_string_lossy() };
    Ok(ToolInput::for_tool(document, &source.bytes, &name, &scope, choice)?)
}

/// A progress indicator that draws only on a terminal, and clears itself when dropped.
fn spinner(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner.with_finish(ProgressFinish::AndClear)
}

fn with_spinner<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let _spinner = spinner(message);
    work()
}

fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| terminal::note(format!("note: {note}")));
}
