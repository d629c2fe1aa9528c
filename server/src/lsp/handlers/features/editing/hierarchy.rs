//! The call hierarchy.

use anyhow::Result;
use document::{Module, PlacedItem};
use ide::calls::Calls;
use ide::{calls, outline};
use ir::{Key, Namespace};
use tower_lsp_server::ls_types as lsp;

use super::navigation::name_at;
use super::structure::outline_kind;
use crate::lsp::state::{RequestContext, Snapshot};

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

fn hierarchy_item(snapshot: &Snapshot, function: PlacedItem) -> Option<lsp::CallHierarchyItem> {
    let symbol = outline::symbol(function)?;
    Some(lsp::CallHierarchyItem {
        name: symbol.name,
        kind: outline_kind(snapshot, symbol.kind),
        tags: None,
        detail: Some(symbol.detail),
        uri: snapshot.uri.clone(),
        range: snapshot.range(symbol.range),
        selection_range: snapshot.range(symbol.name_range),
        data: function.name().map(Into::into),
    })
}

pub fn incoming_calls(
    context: &RequestContext,
    params: lsp::CallHierarchyIncomingCallsParams,
) -> Result<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
    let calls = neighbours(context, &params.item, |module, key| Some(calls::incoming(module, key)));
    let convert = |(from, from_ranges)| lsp::CallHierarchyIncomingCall { from, from_ranges };
    Ok(calls.map(|calls| calls.into_iter().map(convert).collect()))
}

pub fn outgoing_calls(
    context: &RequestContext,
    params: lsp::CallHierarchyOutgoingCallsParams,
) -> Result<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
    let calls = neighbours(context, &params.item, |module, key| {
        Some(calls::outgoing(module, module.lookup(key)?))
    });
    let convert = |(to, from_ranges)| lsp::CallHierarchyOutgoingCall { to, from_ranges };
    Ok(calls.map(|calls| calls.into_iter().map(convert).collect()))
}

/// The callers or callees of `item`, which is found by name, as the text may have been edited.
fn neighbours(
    context: &RequestContext,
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
