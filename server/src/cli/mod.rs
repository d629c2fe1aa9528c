//! The command line.

mod batch;
mod check;
mod compare;
mod dump;
mod explain;
mod flags;
mod format;
mod input;
mod pool;
mod profiles;
mod proving;
mod ranking;
mod rewrite;
mod rule;
mod status;
mod terminal;
mod test;
mod tools;
mod upgrade;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, CommandFactory, Parser, Subcommand};

use self::status::Status;
use crate::config::{Config, Selector};
use crate::report;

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
        /// Exit when this process ends
        #[arg(long = "clientProcessId", value_name = "PID")]
        client_process_id: Option<u32>,
    },
    /// Lay out files as LLVM prints them, keeping comments and names
    Format(format::Args),
    /// Rewrite IR for another release of LLVM, by default 22
    Upgrade(upgrade::Args),
    /// Show what LLVM knows about a function or one of its values
    Explain(explain::Args),
    /// Rank functions and loops by their spills and their cost
    Report(ranking::Args),
    /// Show what differs between two builds: functions, their costs and their findings
    Compare(compare::Args),
    #[command(flatten)]
    Tool(tools::Command),
    #[command(flatten)]
    Proof(proving::Command),
    /// Run lit tests, or update their checks
    Test(test::Args),
    /// List, compare, search or extract the snapshots of a pass dump
    Dump(dump::Args),
    /// Describe a rule, or list them all
    Rule(rule::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the JSON schema of irlens.toml
    Schema,
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    if let Command::Server { client_process_id, .. } = command {
        return crate::lsp::serve(client_process_id);
    }
    ExitCode::from(batch::catch_panic(|| run(command)).unwrap_or_else(terminal::fail) as u8)
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Server { .. } => unreachable!("the server has an exit status of its own"),
        Command::Check(args) => check::run(args),
        Command::Format(args) => format::run(args),
        Command::Upgrade(args) => upgrade::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Report(args) => ranking::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Tool(command) => tools::run(command),
        Command::Proof(command) => proving::run(command),
        Command::Test(args) => test::run(&args),
        Command::Dump(args) => dump::run(&args),
        Command::Rule(args) => rule::run(args),
        Command::Completions { shell } => completions(shell),
        Command::Schema => {
            terminal::print(&report::json::text(&Config::schema())).map(|()| Status::Success)
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    // Only here, as in help and in errors so many names would drown the rest.
    let offer_rules = |argument: Arg| match argument.get_value_names() {
        Some([name]) if name == "RULE" => argument.value_parser(Vec::from_iter(Selector::names())),
        _ => argument,
    };
    let mut command = Cli::command().mut_subcommands(|command| command.mut_args(offer_rules));
    clap_complete::generate(shell, &mut command, "irlens", &mut script);
    terminal::print_verbatim(&script)?;
    Ok(Status::Success)
}
