//! `irlens cfg`.

use anyhow::Result;
use document::Encoding;
use serde_json::json;
use syntax::{TextRange, TextSize};
use tools::Scope;
use tools::graph::FlowGraph;

use super::output::Output;
use crate::cli::input::InputArgs;
use crate::cli::status::Status;
use crate::report;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// How to print the graph
    #[arg(long, value_name = "FORMAT", default_value = "dot")]
    output_format: Format,
    #[command(flatten)]
    input: InputArgs,
    /// Such as @main
    function: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Dot,
    Mermaid,
    Json,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (source, document) = args.input.load()?;
    let output = Output::apart_from(&source, None, "the graph")?;
    let graph = FlowGraph::of(&document, &Scope::Function(args.function.clone()))?;
    let location = |offset: TextSize| {
        let position = document.position(offset, Encoding::Characters);
        json!({"row": position.line + 1, "column": position.column + 1})
    };
    let range =
        |range: TextRange| json!({"start": location(range.start()), "end": location(range.end())});
    let text = match args.output_format {
        Format::Dot => graph.dot(),
        Format::Mermaid => graph.mermaid(),
        Format::Json => report::json::text(&report::tools::graph_json(&graph, range)),
    };
    output.write(text.as_bytes())?;
    Ok(Status::Success)
}
