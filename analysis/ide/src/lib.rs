//! Navigation, completion and the other features of an editor.
//!
//! Each works on any text, however broken. Ranges here count from the start of the document.

pub mod calls;
pub mod check_lines;
pub mod check_variables;
pub mod completion;
pub mod debug_info;
pub mod format;
pub mod fuzzy;
pub mod hints;
pub mod hover;
pub mod index;
pub mod intrinsics;
pub mod outline;
mod prefix;
pub mod refactor;
pub mod rename;
pub mod signature;
pub mod tokens;
pub mod types;

use document::{Document, Module, PlacedItem};
use syntax::TextRange;

/// The items that `range` touches. Earlier items cost nothing.
pub fn items_in(
    document: &Document,
    range: TextRange,
) -> impl Iterator<Item = (&Module, PlacedItem<'_>)> {
    let modules =
        document.modules().filter(move |module| module.range().intersect(range).is_some());
    modules.flat_map(move |module| {
        let items = module.items_from(range.start());
        items.take_while(move |item| item.start <= range.end()).map(move |item| (module, item))
    })
}
