//! Passes, compiling, running and graphs.

pub mod passes;
mod pipeline;

pub use pipeline::{Pipeline, PipelineError, Pipelines, Stage};
