//! What one round of a rewrite does to a module.

use document::{Context, Edit, Module};

use crate::Losses;

/// Edits to a module that can be made at once, in the document's offsets.
#[derive(Default)]
pub(crate) struct Step {
    pub edits: Vec<Edit>,
    /// What the edits change besides spelling.
    pub notice: Option<&'static str>,
    pub losses: Losses,
}

impl Step {
    /// Gathers each item's `edits`, which are in its own offsets.
    pub fn of(module: &Module, edits: impl Fn(&Context) -> Vec<Edit>) -> Self {
        let placed = module.items().flat_map(|item| {
            edits(&Context::new(module, item)).into_iter().map(move |edit| edit.moved(item.start))
        });
        Self { edits: placed.collect(), ..Self::default() }
    }
}
