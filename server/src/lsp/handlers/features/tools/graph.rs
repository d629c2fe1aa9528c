//! The control-flow graph.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use tools::Error;
use tools::graph::FlowGraph;

use super::ScopeParams;
use crate::lsp::state::Snapshot;
use crate::report;

#[derive(Deserialize)]
pub(super) struct ShowParams {
    #[serde(flatten)]
    scope: ScopeParams,
    #[serde(default)]
    format: Format,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Dot,
    Mermaid,
}

fn graph(snapshot: &Snapshot, scope: &ScopeParams) -> Result<FlowGraph, Error> {
    FlowGraph::of(&snapshot.document, &scope.scope(snapshot))
}

/// The graph as JSON, or null where there is no function.
pub(super) fn data(snapshot: &Snapshot, scope: ScopeParams) -> Result<Option<Value>> {
    let range = |range| json!(snapshot.range(range));
    Ok(graph(snapshot, &scope).ok().map(|graph| report::tools::graph_json(&graph, range)))
}

pub(super) fn show(snapshot: &Snapshot, params: ShowParams) -> Result<()> {
    let graph = graph(snapshot, &params.scope)?;
    let (text, extension) = match params.format {
        Format::Dot => (graph.dot(), "dot"),
        Format::Mermaid => (graph.mermaid(), "mmd"),
    };
    snapshot.show(&snapshot.view(&format!("{}.{extension}", graph.function), text))
}
