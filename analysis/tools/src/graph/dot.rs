//! The graph for Graphviz.

use itertools::Itertools;

use super::flow_graph::{FlowGraph, NestingEvent};

impl FlowGraph {
    pub fn dot(&self) -> String {
        let mut lines = vec![
            format!("digraph \"{}\" {{", escape(&self.function)),
            "  node [shape=box, fontname=monospace];".into(),
            "  edge [fontname=monospace];".into(),
        ];
        lines.extend(self.nesting().into_iter().map(|event| match event {
            NestingEvent::Open(id) => {
                let title = escape(&self.loop_title(id));
                format!("  subgraph cluster_{id} {{ label=\"{title}\"; style=rounded;")
            }
            NestingEvent::Close => "  }".into(),
            NestingEvent::Block(id) => {
                let block = &self.blocks[id];
                let label = block.drawn_lines().iter().map(|line| escape(line)).join("\\l  ");
                let style = if block.is_reachable { "" } else { ", style=dashed, fontcolor=gray" };
                format!("  b{id} [label=\"{label}\\l\", tooltip=\"{}\"{style}];", block.location)
            }
        }));
        lines.extend(self.edges.iter().map(|edge| {
            let label = edge.label.as_ref().map(|label| format!("label=\"{}\"", escape(label)));
            let attributes = label.into_iter().chain(edge.back.then(|| "style=dashed".into()));
            match attributes.format(", ").to_string().as_str() {
                "" => format!("  b{} -> b{};", edge.from, edge.to),
                attributes => format!("  b{} -> b{} [{attributes}];", edge.from, edge.to),
            }
        }));
        lines.join("\n") + "\n}\n"
    }
}

/// Escapes a label. Graphviz expands entities and backslashes in any.
fn escape(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    text.replace(document::wording::acts, "\u{fffd}")
}
