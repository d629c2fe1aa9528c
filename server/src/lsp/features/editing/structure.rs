//! The outline, the call hierarchy, folding and selection ranges.

use analysis::editor::calls::{self, Calls};
use analysis::editor::outline::{self, Fold, Kind, Symbol};
use analysis::ir::{Key, Namespace};
use analysis::{Module, Placed, TextRange};
use anyhow::Result;
use tower_lsp_server::ls_types::{self as lsp, SymbolKind};

use super::navigation::name_at;
use crate::lsp::context::Context;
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

/// The function that is named at the cursor, or else the one around it.
pub fn prepare_call_hierarchy(
    snapshot: &Snapshot,
    params: lsp::CallHierarchyPrepareParams,
) -> Result<Option<Vec<lsp::CallHierarchyItem>>> {
    let position = params.text_document_position_params.position;
    let named =
        name_at(snapshot, position).and_then(|(context, name)| name.referent.item(context.module));
    let around =
        snapshot.document.context_at(snapshot.offset(position)).map(|context| context.item);
    let function = named.into_iter().chain(around).find(|item| item.function().is_some());
    Ok(function.and_then(|function| hierarchy_item(snapshot, function)).map(|item| vec![item]))
}

fn hierarchy_item(snapshot: &Snapshot, function: Placed) -> Option<lsp::CallHierarchyItem> {
    let symbol = outline::symbol(function)?;
    Some(lsp::CallHierarchyItem {
        name: symbol.name,
        kind: symbol_kind(symbol.kind),
        tags: None,
        detail: Some(symbol.detail),
        uri: snapshot.uri.clone(),
        range: snapshot.range(symbol.range),
        selection_range: snapshot.range(symbol.name_range),
        data: function.name().map(Into::into),
    })
}

pub fn incoming_calls(
    context: &Context,
    params: lsp::CallHierarchyIncomingCallsParams,
) -> Result<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
    let calls = neighbours(context, &params.item, |module, key| Some(calls::incoming(module, key)));
    let convert = |(from, from_ranges)| lsp::CallHierarchyIncomingCall { from, from_ranges };
    Ok(calls.map(|calls| calls.into_iter().map(convert).collect()))
}

pub fn outgoing_calls(
    context: &Context,
    params: lsp::CallHierarchyOutgoingCallsParams,
) -> Result<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
    let calls = neighbours(context, &params.item, |module, key| {
        Some(calls::outgoing(module, module.lookup(key)?))
    });
    let convert = |(to, from_ranges)| lsp::CallHierarchyOutgoingCall { to, from_ranges };
    Ok(calls.map(|calls| calls.into_iter().map(convert).collect()))
}

/// The function is found again by its name, as the text may have been edited since it was listed.
fn neighbours(
    context: &Context,
    item: &lsp::CallHierarchyItem,
    find: impl Fn(&Module, Key) -> Option<Vec<Calls>>,
) -> Option<Vec<(lsp::CallHierarchyItem, Vec<lsp::Range>)>> {
    let snapshot = context.snapshot(&item.uri)?;
    let module = snapshot.document.module_at(snapshot.offset(item.selection_range.start))?;
    let key = Key::of_token(Namespace::Global, item.data.as_ref()?.as_str()?);
    let convert = |(function, ranges): Calls| {
        Some((
            hierarchy_item(&snapshot, function)?,
            ranges.into_iter().map(|range| snapshot.range(range)).collect(),
        ))
    };
    Some(find(module, key)?.into_iter().filter_map(convert).collect())
}
