//! Joins what each feature has to say about a place.

use itertools::Itertools;
use syntax::TextSize;
use tower_lsp_server::ls_types as lsp;

use super::features;
use crate::lsp::state::Snapshot;

pub fn respond(snapshot: &Snapshot, offset: TextSize) -> Option<lsp::Hover> {
    let sections = features::ALL.iter().flat_map(|feature| feature.hover(snapshot, offset));
    let (ranges, mut parts): (Vec<_>, Vec<_>) =
        sections.map(|section| (section.range, section.markdown)).unzip();
    let pending = snapshot.context.pending.lock().iter().unique().join(" and ");
    if !pending.is_empty() {
        parts.push(format!("*LLVM is still working on {pending}. Hover again in a moment.*"));
    }
    if parts.is_empty() {
        return None;
    }
    let value = parts.iter().map(|part| part.trim_end()).join("\n\n---\n\n");
    let content = snapshot.context.capabilities().hover_format().render(value);
    let range = ranges.into_iter().min_by_key(|range| range.len());
    let range = range.map(|range| snapshot.range(range));
    Some(lsp::Hover { contents: lsp::HoverContents::Markup(content), range })
}
