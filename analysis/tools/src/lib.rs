//! Passes, compiling, running and graphs.

mod apply;
mod assembly;
mod compile;
mod error;
pub mod graph;
mod listing;
mod optimize;
pub mod passes;
mod pipeline;
pub mod remarks;
mod subject;
mod view;

use std::time::Duration;

pub use compile::{CodeOptions, Compiled, Style, assembly_view, compile, run};
pub use error::{Crash, Error};
pub use optimize::{Applied, Blamed, Origin, Outcome, Passes};
pub use pipeline::{PipelineError, Pipelines};
pub use subject::{Scope, Subject, function};
pub use view::View;

/// After this long a comparison of two texts is still right, only coarser than it need be.
const PATIENCE: Duration = Duration::from_secs(2);
