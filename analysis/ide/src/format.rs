//! Formats a document, item by item.

use document::lit::depends_on_layout;
use document::{Document, Edit, Module, PlacedItem};
use rayon::prelude::*;
use syntax::TextRange;
use syntax::format::{self, Surroundings};

/// Why a document is left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("it does not start as LLVM IR does")]
    NotIr,
    #[error("it is a test that depends on its own lines and columns")]
    DependsOnLayout,
}

/// Why formatting could harm the document, if it could.
pub fn refusal(document: &Document) -> Option<FormatError> {
    if document.is_machine_ir() {
        return Some(FormatError::NotIr);
    }
    let is_foreign =
        |item: PlacedItem| !item.problems().is_empty() && item.parse().entity().is_none();
    if document.parts().next().and_then(|part| part.items().next()).is_some_and(is_foreign) {
        return Some(FormatError::NotIr);
    }
    let is_fragile = document.is_lit_test() && depends_on_layout(&document.text());
    is_fragile.then_some(FormatError::DependsOnLayout)
}

/// The edits that format the lines that `range` touches, in the order of the text.
pub fn edits(document: &Document, range: TextRange) -> Vec<Edit> {
    if refusal(document).is_some() {
        return Vec::new();
    }
    let first_line = document.lines_around(range).start();
    let items: Vec<_> = crate::items_in(document, range).collect();
    let edits = items.into_par_iter().flat_map_iter(|(module, item)| {
        let changes = format::item(&item.parse(), surroundings(document, module, item));
        changes.into_iter().map(move |(range, spaces)| Edit::replace(range + item.start, spaces))
    });
    let last_line = document.lines_around(TextRange::empty(range.end()));
    let is_wanted = |edit: &Edit| {
        // The break that ends the last line also indents the next, which was not asked for.
        let is_inside = edit.range.end() < last_line.end() || last_line.end() == document.end();
        edit.range.end() >= first_line && is_inside
    };
    edits.filter(is_wanted).collect()
}

fn surroundings(document: &Document, module: &Module, item: PlacedItem) -> Surroundings {
    let previous = (item.start > module.range().start())
        .then(|| module.item_at(item.start - syntax::TextSize::new(1)));
    Surroundings {
        starts_file: item.start == 0.into(),
        ends_file: item.range().end() == document.end(),
        stands_apart: previous.is_some_and(|previous| previous.body().or(item.body()).is_some()),
        shares_line: previous.is_some_and(|previous| {
            !previous.problems().is_empty() && !previous.text().ends_with(syntax::lines::BREAKS)
        }),
    }
}
