//! The graph for Mermaid.

use itertools::Itertools;

use super::flow_graph::{FlowGraph, NestingEvent};

impl FlowGraph {
    pub fn mermaid(&self) -> String {
        let mut lines = vec![
            "flowchart TD".to_owned(),
            "  classDef default text-align:left,font-family:monospace".into(),
            "  classDef unreachable stroke-dasharray:4,opacity:0.6".into(),
        ];
        lines.extend(self.nesting().into_iter().map(|event| match event {
            NestingEvent::Open(id) => {
                format!("  subgraph loop{id} [\"{}\"]", escape(&self.loop_title(id)))
            }
            NestingEvent::Close => "  end".into(),
            NestingEvent::Block(id) => {
                let block = &self.blocks[id];
                let label = block.drawn_lines().iter().map(|line| escape(line)).join("<br>");
                let class = if block.is_reachable { "" } else { ":::unreachable" };
                format!("  %% b{id}: {}\n  b{id}[\"{label}\"]{class}", block.location)
            }
        }));
        lines.extend(self.edges.iter().map(|edge| {
            let arrow = if edge.back { "-.->" } else { "-->" };
            let label = edge.label.as_ref().map(|label| format!("|\"{}\"|", escape(label)));
            format!("  b{} {arrow}{} b{}", edge.from, label.unwrap_or_default(), edge.to)
        }));
        lines.join("\n") + "\n"
    }
}

/// Escapes a label. Mermaid reads it as HTML, as Markdown and for directives, so only what is plain
/// in all of them stays.
fn escape(text: &str) -> String {
    let escape = |character: char| match character {
        _ if document::wording::acts(character) => "\u{fffd}".into(),
        _ if character.is_alphanumeric() || " ,.=-()@…".contains(character) => character.into(),
        _ => format!("#{};", u32::from(character)),
    };
    text.chars().map(escape).collect()
}
