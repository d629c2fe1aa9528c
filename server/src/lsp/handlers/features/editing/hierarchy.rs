//! The call hierarchy, within a module and across its program.

use anyhow::Result;
use document::names::{self, Referent};
use document::{Module, PlacedItem};
use ide::{calls, outline};
use ir::{Key, Namespace};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use syntax::TextRange;
use tower_lsp_server::ls_types as lsp;

use super::navigation::name_at;
use super::program::{self, ModuleText};
use super::structure::outline_kind;
use crate::lsp::state::{ProgramModule, RequestContext, Snapshot};

/// What finds an item again. Its text may have been edited since, so it is found by name.
#[derive(Serialize, Deserialize)]
struct ItemData {
    name: String,
    /// The open document in which the hierarchy began.
    origin: lsp::Uri,
}

/// An item's function, and the modules of its program.
struct Subject {
    origin: Snapshot,
    text: ModuleText,
    key: Key,
    start: lsp::Position,
    /// The modules other than the item's own.
    others: Vec<ProgramModule>,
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
    let (text, others) = (ModuleText::of(snapshot), snapshot.linked_modules());
    let item = function
        .and_then(|it| linked_item(snapshot, &text, it, &others, &mut FxHashMap::default()));
    Ok(item.map(|item| vec![item]))
}

pub fn incoming_calls(
    context: &RequestContext,
    params: lsp::CallHierarchyIncomingCallsParams,
) -> Result<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
    let Some(subject) = Subject::of(context, &params.item) else { return Ok(None) };
    let Some(module) = subject.module() else { return Ok(None) };
    let callers = |text: &ModuleText, module: &Module| {
        let calls =
            calls::incoming(module, subject.key).into_iter().filter_map(|(caller, ranges)| {
                let from = hierarchy_item(&subject.origin, text, caller)?;
                Some(lsp::CallHierarchyIncomingCall { from, from_ranges: converted(text, ranges) })
            });
        calls.collect_vec()
    };
    let shared = program::shared_key(module, Referent::Item(subject.key));
    let users = shared.into_iter().flat_map(|key| program::users(context, &subject.others, key));
    let elsewhere = users.flat_map(|text| callers(&text, text.document.first_part()));
    Ok(Some(callers(&subject.text, module).into_iter().chain(elsewhere).collect()))
}

pub fn outgoing_calls(
    context: &RequestContext,
    params: lsp::CallHierarchyOutgoingCallsParams,
) -> Result<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
    let Some(subject) = Subject::of(context, &params.item) else { return Ok(None) };
    let Some(module) = subject.module() else { return Ok(None) };
    let (Subject { origin, text, others, .. }, mut read) = (&subject, FxHashMap::default());
    let calls = module.lookup(subject.key).map(|caller| calls::outgoing(module, caller));
    let mut convert = |(callee, ranges)| {
        let to = linked_item(origin, text, callee, others, &mut read)?;
        Some(lsp::CallHierarchyOutgoingCall { to, from_ranges: converted(text, ranges) })
    };
    Ok(calls.map(|calls| calls.into_iter().filter_map(&mut convert).collect()))
}

impl Subject {
    fn of(context: &RequestContext, item: &lsp::CallHierarchyItem) -> Option<Self> {
        let ItemData { name, origin } = serde_json::from_value(item.data.clone()?).ok()?;
        let origin = context.snapshot(&origin)?;
        let mut others = context
            .program_modules(&origin.program_paths().into_iter().kmerge().dedup().collect_vec());
        let path = crate::lsp::convert::path_of(&item.uri);
        let own = others
            .iter()
            .position(|it| Some(&it.path) == path.as_ref())
            .map(|index| others.remove(index));
        let text = match own {
            Some(module) => ModuleText::read(context, &module)?,
            None => ModuleText::of(&context.snapshot(&item.uri)?),
        };
        let key = Key::of_token(Namespace::Global, &name);
        Some(Self { origin, text, key, start: item.selection_range.start, others })
    }

    fn module(&self) -> Option<&Module> {
        self.text.document.module_at(self.text.document.line_start(self.start.line))
    }
}

/// The item for a function or, if it is only declared, for its definition in one of `others`.
fn linked_item(
    origin: &Snapshot,
    text: &ModuleText,
    function: PlacedItem,
    others: &[ProgramModule],
    read: &mut FxHashMap<std::path::PathBuf, Option<ModuleText>>,
) -> Option<lsp::CallHierarchyItem> {
    let mut defined = || {
        let key = function.key().filter(|_| names::is_declaration(&function))?;
        let module = program::definer(others, key)?;
        let text = read
            .entry(module.path.clone())
            .or_insert_with(|| ModuleText::read(&origin.context, module));
        let text = text.as_ref()?;
        hierarchy_item(origin, text, text.document.first_part().lookup(key)?)
    };
    defined().or_else(|| hierarchy_item(origin, text, function))
}

fn hierarchy_item(
    origin: &Snapshot,
    text: &ModuleText,
    function: PlacedItem,
) -> Option<lsp::CallHierarchyItem> {
    let symbol = outline::symbol(function)?;
    Some(lsp::CallHierarchyItem {
        name: symbol.name,
        kind: outline_kind(origin, symbol.kind),
        tags: None,
        detail: Some(symbol.detail),
        uri: text.uri.clone(),
        range: text.range(symbol.range),
        selection_range: text.range(symbol.name_range),
        data: Some(json!(ItemData { name: function.name()?.into(), origin: origin.uri.clone() })),
    })
}

fn converted(text: &ModuleText, ranges: Vec<TextRange>) -> Vec<lsp::Range> {
    ranges.into_iter().map(|range| text.range(range)).collect()
}
