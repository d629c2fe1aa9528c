//! Passes, compiling, running and graphs.

mod apply;
mod assembly;
pub mod catalog;
mod compile;
mod error;
mod generated_text;
pub mod graph;
mod input;
mod listing;
mod optimize;
pub mod passes;
mod pipeline;
pub mod remarks;

use std::time::Duration;

pub use compile::{AssemblyStyle, CodeOptions, Compiled, assembly_view, compile, run};
pub use error::{Crash, Error};
pub use generated_text::GeneratedText;
pub use input::{Scope, ToolInput, find_function};
pub use optimize::{BlamedText, EditedModule, InstructionOrigin, PassOutput, PassRunner};
pub use pipeline::{PipelineError, Pipelines};

/// The default time limit for a program that the user runs, in seconds.
pub const RUN_TIME_LIMIT: u32 = 10;

/// After this long a comparison of two texts is still right, only coarser than it need be.
const PATIENCE: Duration = Duration::from_secs(2);
