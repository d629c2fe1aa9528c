//! The outline, folding and selection ranges.

use analysis::TextRange;
use analysis::editor::outline::{self, Fold, Kind, Symbol};
use anyhow::Result;
use tower_lsp_server::ls_types::{self as lsp, SymbolKind};

use crate::lsp::snapshot::Snapshot;

/// VS Code takes 5,000 unless it is told otherwise.
const FOLDS: usize = 65_000;

pub fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Part => SymbolKind::MODULE,
        Kind::Function => SymbolKind::FUNCTION,
        Kind::Declaration => SymbolKind::INTERFACE,
        Kind::Variable => SymbolKind::VARIABLE,
        Kind::Constant => SymbolKind::CONSTANT,
        Kind::Type => SymbolKind::STRUCT,
        Kind::Comdat => SymbolKind::NAMESPACE,
        Kind::Attributes => SymbolKind::PROPERTY,
        Kind::Metadata => SymbolKind::OBJECT,
        Kind::Block => SymbolKind::KEY,
    }
}

pub fn outline(
    snapshot: &Snapshot,
    _params: lsp::DocumentSymbolParams,
) -> Result<Option<lsp::DocumentSymbolResponse>> {
    let symbols = outline::symbols(&snapshot.document).into_iter();
    if snapshot
        .context
        .capabilities()
        .has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport")
    {
        return Ok(Some(symbols.map(|symbol| nested(snapshot, symbol)).collect::<Vec<_>>().into()));
    }
    let mut list = Vec::new();
    symbols.for_each(|symbol| flatten(snapshot, symbol, None, &mut list));
    Ok(Some(list.into()))
}

#[expect(deprecated, reason = "the protocol's type has no default")]
fn nested(snapshot: &Snapshot, symbol: Symbol) -> lsp::DocumentSymbol {
    lsp::DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail).filter(|detail| !detail.is_empty()),
        kind: symbol_kind(symbol.kind),
        tags: None,
        deprecated: None,
        range: snapshot.range(symbol.range),
        selection_range: snapshot.range(symbol.name_range),
        children: Some(symbol.children.into_iter().map(|child| nested(snapshot, child)).collect()),
    }
}

#[expect(deprecated, reason = "the protocol's type has no default")]
fn flatten(
    snapshot: &Snapshot,
    symbol: Symbol,
    container: Option<&str>,
    list: &mut Vec<lsp::SymbolInformation>,
) {
    list.push(lsp::SymbolInformation {
        name: symbol.name.clone(),
        kind: symbol_kind(symbol.kind),
        tags: None,
        deprecated: None,
        location: snapshot.location(symbol.range),
        container_name: container.map(String::from),
    });
    symbol
        .children
        .into_iter()
        .for_each(|child| flatten(snapshot, child, Some(&symbol.name), list));
}

pub fn folding_ranges(
    snapshot: &Snapshot,
    _params: lsp::FoldingRangeParams,
) -> Result<Option<Vec<lsp::FoldingRange>>> {
    let convert = |fold: Fold| lsp::FoldingRange {
        start_line: fold.first_line,
        end_line: fold.last_line,
        kind: fold.is_comment.then_some(lsp::FoldingRangeKind::Comment),
        ..Default::default()
    };
    Ok(Some(outline::folds(&snapshot.document).into_iter().take(FOLDS).map(convert).collect()))
}

pub fn selection_ranges(
    snapshot: &Snapshot,
    params: lsp::SelectionRangeParams,
) -> Result<Option<Vec<lsp::SelectionRange>>> {
    let around = |position| {
        let offset = snapshot.offset(position);
        let ranges = snapshot
            .document
            .context_at(offset)
            .map(|context| outline::selections(&context, offset));
        let nest = |parent: Option<_>, range| {
            Some(lsp::SelectionRange { range: snapshot.range(range), parent: parent.map(Box::new) })
        };
        let alone =
            lsp::SelectionRange { range: snapshot.range(TextRange::empty(offset)), parent: None };
        ranges.into_iter().flatten().fold(None, nest).unwrap_or(alone)
    };
    Ok(Some(params.positions.into_iter().map(around).collect()))
}
