//! Offsets as lines and columns, and back.

use document::{Document, Encoding, Position};
use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types as lsp;

pub fn offset(document: &Document, position: lsp::Position, encoding: Encoding) -> TextSize {
    document.offset(Position { line: position.line, column: position.character }, encoding)
}

/// Converts a range, whose ends may come in either order.
pub fn text_range(document: &Document, range: lsp::Range, encoding: Encoding) -> TextRange {
    let [start, end] = [range.start, range.end].map(|end| offset(document, end, encoding));
    TextRange::new(start.min(end), start.max(end))
}

pub fn position(document: &Document, offset: TextSize, encoding: Encoding) -> lsp::Position {
    let Position { line, column } = document.position(offset, encoding);
    lsp::Position::new(line, column)
}

pub fn range(document: &Document, range: TextRange, encoding: Encoding) -> lsp::Range {
    let [start, end] = [range.start(), range.end()].map(|end| position(document, end, encoding));
    lsp::Range::new(start, end)
}
