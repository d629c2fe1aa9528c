//! Keeps a slow answer in place while the text around it changes.

use std::sync::Arc;

use syntax::TextSize;

use super::{Document, Item};
use crate::Diagnostic;

/// A diagnostic that follows its item through edits to other items.
#[derive(Clone, Debug)]
pub struct TrackedDiagnostic {
    diagnostic: Diagnostic,
    /// One for each of its ranges.
    pins: Vec<Anchor>,
}

#[derive(Clone, Debug)]
struct Anchor {
    part: usize,
    item: Arc<Item>,
    start: TextSize,
}

impl Document {
    pub fn track(&self, mut diagnostic: Diagnostic) -> TrackedDiagnostic {
        let pins = diagnostic.ranges_mut().map(|range| {
            let part = self.part_index(range.start());
            let item = self.parts[part].item_at(range.start());
            Anchor { part, item: item.entry.item.clone(), start: item.start }
        });
        TrackedDiagnostic { pins: pins.collect(), diagnostic }
    }

    /// Where a diagnostic of an earlier version stands now, unless its item was edited.
    pub fn locate(&self, pinned: &TrackedDiagnostic) -> Option<Diagnostic> {
        let mut diagnostic = pinned.diagnostic.clone();
        for (range, pin) in diagnostic.ranges_mut().zip(&pinned.pins) {
            let item = self.parts.get(pin.part)?.item(pin.item.id)?;
            let is_same =
                Arc::ptr_eq(&item.entry.item, &pin.item) || item.text() == pin.item.text();
            *range = Some(*range - pin.start + item.start)
                .filter(|range| is_same && range.end() <= self.end())?;
        }
        Some(diagnostic)
    }
}
