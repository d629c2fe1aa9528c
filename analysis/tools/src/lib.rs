//! Passes, compiling, running and graphs.

mod apply;
mod assembly;
mod blame;
pub mod catalog;
mod compile;
mod diff;
mod error;
mod generated_text;
pub mod graph;
mod input;
mod optimize;
mod overrides;
pub mod passes;
mod pipeline;
pub mod remarks;
mod scope;

pub use blame::{BlamedText, InstructionOrigin};
pub use compile::{
    AssemblyStyle, CodeOptions, Compiled, RUN_TIME_LIMIT, assembly_view, compile, run,
};
pub use error::{Crash, Error};
pub use generated_text::GeneratedText;
pub use input::ToolInput;
pub use optimize::{EditedModule, PassOutput, PassRunner};
pub use pipeline::{PipelineError, Pipelines};
pub use scope::{Scope, find_function};
