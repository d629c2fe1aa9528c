//! The commands that hand a whole module to LLVM, and the lists that go with them.

use super::Outcome;
use super::input::InputArgs;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run passes, and show the result
    Opt(InputArgs),
    /// Compile to assembly, an object file or bitcode
    Compile(InputArgs),
    /// Run a function
    Run(InputArgs),
    /// Print a function's control-flow graph
    Cfg(InputArgs),
    /// Shrink a file while it keeps a diagnostic or a crash
    Reduce(InputArgs),
    /// List LLVM's passes
    Passes,
    /// List LLVM's targets
    Targets,
}

pub(super) fn run(_command: Command) -> Outcome {
    anyhow::bail!("not implemented yet")
}
