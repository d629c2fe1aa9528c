//! The outline, folding and selection ranges.

use std::cmp::Reverse;

use anyhow::Result;
use document::wording::shortened;
use ide::outline;
use ide::outline::{Fold, OutlineKind, Symbol};
use itertools::Itertools;
use syntax::TextRange;
use tower_lsp_server::ls_types::{
    SymbolKind, {self as lsp},
};

use crate::lsp::convert::capabilities::has;
use crate::lsp::state::Snapshot;

/// An editor asks for the outline after every edit, and C++ names run to thousands of characters.
const MAX_NAME_IN_LARGE_FILE: usize = 120;
/// The most folds for a client that names no limit.
const MAX_FOLDS: usize = 65_000;

/// The protocol's kind. A client that does not list a later one gets one from the first version.
pub fn symbol_kind(kind: OutlineKind, client: Option<&lsp::SymbolKindCapability>) -> SymbolKind {
    let listed = client.and_then(|client| client.value_set.as_deref()).unwrap_or_default();
    let either = |later, first| if listed.contains(&later) { later } else { first };
    match kind {
        OutlineKind::Part => SymbolKind::MODULE,
        OutlineKind::Function => SymbolKind::FUNCTION,
        OutlineKind::Declaration => SymbolKind::INTERFACE,
        OutlineKind::Variable => SymbolKind::VARIABLE,
        OutlineKind::Constant => SymbolKind::CONSTANT,
        OutlineKind::Type => either(SymbolKind::STRUCT, SymbolKind::CLASS),
        OutlineKind::Comdat => SymbolKind::NAMESPACE,
        OutlineKind::Attributes => SymbolKind::PROPERTY,
        OutlineKind::Metadata => either(SymbolKind::OBJECT, SymbolKind::CONSTANT),
        OutlineKind::Block => either(SymbolKind::KEY, SymbolKind::FIELD),
    }
}

pub fn outline_kind(snapshot: &Snapshot, kind: OutlineKind) -> SymbolKind {
    let client = snapshot.context.capabilities().text_document.document_symbol.as_ref();
    symbol_kind(kind, client.and_then(|client| client.symbol_kind.as_ref()))
}

pub fn outline(
    snapshot: &Snapshot,
    _params: lsp::DocumentSymbolParams,
) -> Result<Option<lsp::DocumentSymbolResponse>> {
    let symbols = outline::symbols(&snapshot.document, snapshot.window()).into_iter();
    let client = &snapshot.context.capabilities().text_document;
    if has!(client, document_symbol.hierarchical_document_symbol_support) {
        return Ok(Some(symbols.map(|symbol| nested(snapshot, symbol)).collect::<Vec<_>>().into()));
    }
    let mut list = Vec::new();
    symbols.for_each(|symbol| flatten(snapshot, symbol, None, &mut list));
    Ok(Some(list.into()))
}

#[expect(deprecated, reason = "the protocol's type has no default")]
fn nested(snapshot: &Snapshot, symbol: Symbol) -> lsp::DocumentSymbol {
    let (name, detail) = if snapshot.is_large() && symbol.kind != OutlineKind::Part {
        (shortened(&symbol.name, MAX_NAME_IN_LARGE_FILE), None)
    } else {
        (symbol.name, Some(symbol.detail).filter(|detail| !detail.is_empty()))
    };
    lsp::DocumentSymbol {
        name,
        detail,
        kind: outline_kind(snapshot, symbol.kind),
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
        kind: outline_kind(snapshot, symbol.kind),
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
    let client =
        snapshot.context.capabilities().text_document.folding_range.clone().unwrap_or_default();
    let kinds = client.folding_range_kind.and_then(|kinds| kinds.value_set);
    let comment = Some(lsp::FoldingRangeKind::Comment);
    let comment = comment.filter(|kind| kinds.is_none_or(|kinds| kinds.contains(kind)));
    let limit = client.range_limit.map_or(MAX_FOLDS, |limit| MAX_FOLDS.min(limit as usize));
    let convert = |fold: Fold| lsp::FoldingRange {
        start_line: fold.first_line,
        end_line: fold.last_line,
        kind: comment.clone().filter(|_| fold.is_comment),
        ..Default::default()
    };
    // The longest stay, so that a limit costs the blocks before it costs their functions.
    let folds = outline::folds(&snapshot.document, snapshot.window()).into_iter().enumerate();
    let kept = folds.k_largest_by_key(limit, |(index, fold)| {
        (fold.last_line - fold.first_line, Reverse(*index))
    });
    Ok(Some(kept.sorted_by_key(|&(index, _)| index).map(|(_, fold)| convert(fold)).collect()))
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
