//! The control-flow graph.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tools::Scope;
use tools::graph::FlowGraph;

use super::ScopeParams;
use crate::lsp::state::{Page, Product, Snapshot, Tool};
use crate::report;

#[derive(Deserialize)]
pub(super) struct ShowParams {
    #[serde(flatten)]
    scope: ScopeParams,
    #[serde(default)]
    format: Format,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Format {
    #[default]
    Dot,
    Mermaid,
    /// Data, for an editor that draws the graph.
    Picture,
}

/// The graph as JSON, or null where there is no function.
pub(super) fn data(snapshot: &Snapshot, scope: ScopeParams) -> Result<Option<Value>> {
    let graph = FlowGraph::of(&snapshot.document, &scope.scope(snapshot));
    Ok(graph.ok().map(|graph| as_json(snapshot, &graph)))
}

pub(super) fn show(snapshot: &Snapshot, ShowParams { scope, format }: ShowParams) -> Result<()> {
    let scope = scope.scope(snapshot);
    snapshot.show_live((Tool::Graph, format), &scope, view(snapshot, format, &scope)?, false)
}

pub(super) fn view(snapshot: &Snapshot, format: Format, scope: &Scope) -> Result<Product> {
    let graph = FlowGraph::of(&snapshot.document, scope)?;
    let page = |extension, text| Page::new(&format!("{}.{extension}", graph.function), text);
    let page = match format {
        Format::Dot => page("dot", graph.dot()),
        Format::Mermaid => page("mmd", graph.mermaid()),
        Format::Picture => page("graph", graph.dot()).with_data(as_json(snapshot, &graph)),
    };
    let is_valid = tools::find_function(&snapshot.document, scope)?.item.is_valid();
    let caveat = "the function has errors, so the graph may be incomplete";
    Ok(Product::from(page).with_caveat((!is_valid).then(|| caveat.into())))
}

fn as_json(snapshot: &Snapshot, graph: &FlowGraph) -> Value {
    report::tools::graph_json(graph, |range| json!(snapshot.range(range)))
}
