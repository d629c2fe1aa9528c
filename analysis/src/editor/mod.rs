//! Navigation, completion and the other features of an editor.
//!
//! Each works on any text, however broken. Ranges here count from the start of the document.

pub mod format;
pub mod names;

use syntax::TextRange;

use crate::{Document, Module, Placed};

/// The items that `range` touches. Those before it cost nothing.
fn items_in(document: &Document, range: TextRange) -> impl Iterator<Item = (&Module, Placed<'_>)> {
    let modules =
        document.modules().filter(move |module| module.range().intersect(range).is_some());
    modules.flat_map(move |module| {
        let items = module.items_from(range.start());
        items.take_while(move |item| item.start <= range.end()).map(move |item| (module, item))
    })
}
