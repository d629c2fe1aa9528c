//! Inlay hints for the range in view.

use std::sync::Arc;

use analyses::facts::hints::{Candidates, Hint, HintKinds};
use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types as lsp;

use super::bullets;
use crate::lsp::jobs::deferred;
use crate::lsp::state::Snapshot;

/// The most functions to hint at once. Some editors ask for a whole file, which yields to hover.
const MAX_FUNCTIONS: usize = 500;
const MAX_VIEW_SIZE: TextSize = TextSize::new(64 << 10);

pub fn list(snapshot: &Snapshot, view: TextRange) -> Vec<lsp::InlayHint> {
    let wanted = &snapshot.context.settings().inlay_hints;
    let kinds = HintKinds {
        trip_counts: wanted.trip_counts,
        recurrences: wanted.recurrences,
        known_bits: wanted.known_bits,
    };
    let items = ide::items_in(&snapshot.document, view).map(|(_, item)| item);
    let functions = items.filter(|item| item.is_valid()).filter_map(|item| {
        let seen = item.range().intersect(view)? - item.start;
        Some((item.start, Candidates::new(item.body()?, seen, kinds)?))
    });
    let mut found = Vec::new();
    for (start, candidates) in functions.take(MAX_FUNCTIONS) {
        let range = candidates.range + start;
        let work = move |snapshot: &Snapshot| {
            let context = snapshot.document.context_at(range.start())?;
            candidates.hints(&context, snapshot.llvm()).ok().map(Arc::new)
        };
        let hints = if view.len() > MAX_VIEW_SIZE {
            deferred::background(snapshot, "inlay hints", range, work)
        } else {
            deferred::interactive(snapshot, "inlay hints", range, work)
        };
        let hints = hints.flatten().unwrap_or_default();
        let visible = hints.iter().filter(|hint| view.contains_inclusive(hint.offset + start));
        found.extend(visible.map(|hint| convert(snapshot, hint, start)));
    }
    found
}

fn convert(snapshot: &Snapshot, hint: &Hint, start: TextSize) -> lsp::InlayHint {
    // The protocol has no capability for tooltips, which editors show as they show hovers.
    let tooltip = snapshot.context.capabilities().hover_format().render(bullets(&hint.details));
    lsp::InlayHint {
        position: snapshot.position(hint.offset + start),
        label: hint.label.replace(document::wording::acts, " ").into(),
        tooltip: Some(tooltip.into()),
        padding_left: Some(true),
        padding_right: Some(true),
        kind: None,
        text_edits: None,
        data: None,
    }
}
