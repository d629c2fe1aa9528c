//! Passes, compiling, running, graphs, pass dumps and the failures of tests.

mod apply;
mod assembly;
mod blame;
pub mod catalog;
pub mod compare;
mod compile;
pub mod dump;
mod error;
mod generated_text;
pub mod graph;
mod input;
mod optimize;
mod overrides;
pub mod passes;
mod pipeline;
pub mod remarks;
mod run_line;
mod running;
mod scope;
pub mod test_failure;

pub use blame::{BlamedText, added_flags};
pub use compile::{AssemblyStyle, CodeOptions, Compiled, DEFAULT_LEVEL, assembly_view, compile};
pub use error::{Crash, Error};
pub use generated_text::GeneratedText;
pub use input::ToolInput;
pub use optimize::{EditedModule, PassOutput, PassRunner};
pub use pipeline::{PipelineError, Pipelines};
pub use run_line::{Program, ToolChoice};
pub use running::{ProgramLine, RUN_TIME_LIMIT, run, run_linked, verify_all};
pub use scope::{Scope, find_function};
