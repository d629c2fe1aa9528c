//! Keeps a slow diagnostic in place while the text around it changes.

use std::sync::Arc;

use syntax::TextSize;

use super::{Document, Item};
use crate::Diagnostic;

/// A diagnostic that follows its item through edits to other items.
#[derive(Clone, Debug)]
pub struct TrackedDiagnostic {
    diagnostic: Diagnostic,
    /// An anchor for each of the diagnostic's ranges.
    anchors: Vec<Anchor>,
}

#[derive(Clone, Debug)]
struct Anchor {
    part: usize,
    item: Arc<Item>,
    start: TextSize,
}

impl Document {
    pub fn track(&self, mut diagnostic: Diagnostic) -> TrackedDiagnostic {
        let anchors = diagnostic.ranges_mut().map(|range| {
            let part = self.part_index(range.start());
            let item = self.parts[part].item_at(range.start());
            Anchor { part, item: item.entry.item.clone(), start: item.start }
        });
        TrackedDiagnostic { anchors: anchors.collect(), diagnostic }
    }

    /// A diagnostic of an earlier version at its place in this one, unless its item was edited.
    pub fn locate(&self, tracked: &TrackedDiagnostic) -> Option<Diagnostic> {
        let mut diagnostic = tracked.diagnostic.clone();
        for (range, anchor) in diagnostic.ranges_mut().zip(&tracked.anchors) {
            let item = self.parts.get(anchor.part)?.item(anchor.item.id)?;
            let is_same =
                Arc::ptr_eq(&item.entry.item, &anchor.item) || item.text() == anchor.item.text();
            *range = Some(*range - anchor.start + item.start)
                .filter(|range| is_same && range.end() <= self.end())?;
        }
        Some(diagnostic)
    }
}
