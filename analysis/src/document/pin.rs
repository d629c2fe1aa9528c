//! Keeps a slow answer in place while the text around it changes.

use std::sync::Arc;

use syntax::TextSize;

use super::{Document, Item};
use crate::Diagnostic;

/// A diagnostic that follows its item through edits to other items.
#[derive(Clone, Debug)]
pub struct Pinned {
    diagnostic: Diagnostic,
    /// One for each of its ranges.
    pins: Vec<Pin>,
}

#[derive(Clone, Debug)]
struct Pin {
    part: usize,
    item: Arc<Item>,
    start: TextSize,
}

impl Document {
    pub fn pin(&self, mut diagnostic: Diagnostic) -> Pinned {
        let pins = diagnostic.ranges_mut().map(|range| {
            let part = self.part_index(range.start());
            let item = self.parts[part].item_at(range.start());
            Pin { part, item: item.entry.item.clone(), start: item.start }
        });
        Pinned { pins: pins.collect(), diagnostic }
    }

    /// Where a diagnostic of an earlier version stands now, unless its item was edited.
    pub fn unpin(&self, pinned: &Pinned) -> Option<Diagnostic> {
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
