//! The command line.

mod check;
mod explain;
mod flags;
mod format;
mod input;
mod rewrite;
mod rule;
mod terminal;
mod tools;
mod upgrade;

use std::process::ExitCode;
use std::sync::LazyLock;

use analysis::question::Llvm;
use clap::{CommandFactory, Parser, Subcommand};

use crate::workers::Pool;

/// A language server and linter for LLVM IR
#[derive(Parser)]
#[command(name = "irlens", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report every error and warning in files and folders
    Check(check::Args),
    /// Serve the Language Server Protocol on standard input and output
    Server {
        /// Accepted for clients that pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
    /// Lay out files as LLVM prints them, keeping comments and names
    Format(format::Args),
    /// Rewrite IR from older releases for LLVM 22
    Upgrade(upgrade::Args),
    /// Show what LLVM knows about a function or one of its values
    Explain(explain::Args),
    #[command(flatten)]
    Tool(tools::Command),
    /// Describe a rule, or list them all
    Rule(rule::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// How a command ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Success = 0,
    /// The job is done, and the input is at fault.
    Findings = 1,
    /// The job could not be done.
    Failure = 2,
}

/// An error is printed with its causes, and ends in [`Status::Failure`].
type Outcome = anyhow::Result<Status>;

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Server { stdio: _ } => return crate::lsp::serve(),
        Command::Check(args) => check::run(args),
        Command::Format(args) => format::run(args),
        Command::Upgrade(args) => upgrade::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Tool(command) => tools::run(command),
        Command::Rule(args) => rule::run(args),
        Command::Completions { shell } => completions(shell),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| terminal::fail(&error)) as u8)
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "irlens", &mut script);
    terminal::print_verbatim(&script)?;
    Ok(Status::Success)
}

/// The workers of this run. None starts before the first question.
fn llvm() -> &'static dyn Llvm {
    pool()
}

fn pool() -> &'static Pool {
    static POOL: LazyLock<Pool> = LazyLock::new(Pool::new);
    &POOL
}
