//! Removes debug info: on request, or because its schema is one that LLVM no longer reads.

use document::edit::{deletion, keep_comments};
use document::metadata::is_specialized;
use document::{Context, Edit, Item, Module, PlacedItem};
use ir::{Attachment, AttachmentKind, Entity, Instruction, Key, Namespace};
use rustc_hash::FxHashSet;
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, OldForm, SyntaxKind, SyntaxNode, TextRange};

use crate::step::Step;

const DEBUG_ATTACHMENTS: [AttachmentKind; 3] =
    [AttachmentKind::Debug, AttachmentKind::AssignId, AttachmentKind::HeapAllocSite];

/// Whether upgrading a module takes its debug info away.
pub fn drops_debug_info(module: &Module) -> bool {
    !drop_obsolete(module).edits.is_empty()
}

pub(super) fn drop_obsolete(module: &Module) -> Step {
    let edits = if module.items().any(|item| is_obsolete(&Context::new(module, item))) {
        strip_debug_info(module)
    } else {
        Vec::new()
    };
    Step {
        edits,
        notice: Some("the debug info was dropped, since LLVM no longer reads its schema"),
        ..Step::default()
    }
}

/// Whether an item has debug info that LLVM no longer reads. Before LLVM 3.7 the nodes were plain
/// tuples, and up to 3.9 they pointed the other way.
fn is_obsolete(context: &Context) -> bool {
    let item = context.item.item();
    let is_tuple = |key| context.lookup(key).is_some_and(|node| !is_specialized(node));
    let names_tuple = || item.references.iter().any(|reference| is_tuple(reference.key));
    let has_form = |wanted: &dyn Fn(OldForm, TextRange) -> bool| {
        item.is_old() && item.parse().old_forms.iter().any(|&(form, range)| wanted(form, range))
    };
    match (&item.entity, item.body()) {
        (Entity::NamedMetadata, _) => is_debug_name(item) && names_tuple(),
        (Entity::Metadata(_), _) => has_form(&|form, range| match form {
            OldForm::DebugField => context.text(range) != "checksumkind:",
            _ => form == OldForm::MetadataNodeName && names_tuple(),
        }),
        (_, Some(body)) => {
            let attachments =
                body.instructions.iter().flat_map(|instruction| &instruction.attachments);
            let mut locations =
                attachments.filter(|attachment| attachment.is(AttachmentKind::Debug));
            let in_debug_call = |range: TextRange| {
                body.instruction_at(range.start())
                    .is_some_and(|id| is_debug_call(context, &body[id]))
            };
            locations.find_map(Attachment::node).is_some_and(is_tuple)
                || has_form(&|form, range| form == OldForm::LocalMetadata && in_debug_call(range))
        }
        _ => false,
    }
}

fn is_debug_call(context: &Context, instruction: &Instruction) -> bool {
    instruction.callee().is_some_and(|callee| is_debug_token(context.text(callee.range)))
}

fn is_debug_name(item: &Item) -> bool {
    item.name().is_some_and(is_debug_token)
}

fn is_debug_token(token: &str) -> bool {
    token.trim_start_matches(['@', '!', '"']).starts_with("llvm.dbg.")
}

/// Removes locations, records, the calls that records replaced, and every node that is then unused.
/// Comments stay.
pub fn strip_debug_info(module: &Module) -> Vec<Edit> {
    let is_node = |item: &PlacedItem| matches!(item.entity, Entity::Metadata(_));
    let unit_list = Key::named(Namespace::Metadata, b"llvm.dbg.cu");
    let (lists, roots): (Vec<_>, Vec<_>) =
        module.items().filter(|item| !is_node(item)).partition(|it| it.key() == Some(unit_list));
    let (mut edits, mut kept) = (Vec::new(), FxHashSet::default());
    let used = roots.into_iter().flat_map(|item| strip_item(module, item, &mut edits)).collect();
    keep_nodes(module, used, &mut kept, &mut edits);
    // A unit stays if, say, a call takes one of its nodes. LLVM then wants it listed.
    let units = || lists.iter().flat_map(|list| &list.references).map(|unit| unit.key);
    let stays =
        |key| kept.contains(&key) && module.lookup(key).is_some_and(|it| is_specialized(&it));
    let has_units = units().any(stays);
    if has_units {
        keep_nodes(module, units().collect(), &mut kept, &mut edits);
    }
    let unused = module
        .items()
        .filter(|item| is_node(item) && item.key().is_some_and(|key| !kept.contains(&key)))
        .chain(lists.into_iter().filter(|_| !has_units));
    edits
        .extend(unused.map(|item| deletion::statement(&item, item.entity_range).moved(item.start)));
    keep_comments(module, edits)
}

/// Adds the `pending` nodes to `kept`, with all that they still use once they are stripped.
fn keep_nodes(
    module: &Module,
    mut pending: Vec<Key>,
    kept: &mut FxHashSet<Key>,
    edits: &mut Vec<Edit>,
) {
    while let Some(key) = pending.pop() {
        if let Some(node) = module.lookup(key).filter(|_| kept.insert(key)) {
            pending.extend(strip_item(module, node, edits));
        }
    }
}

/// Adds an item's removals to `edits`, and returns the nodes that the rest of it uses.
fn strip_item(module: &Module, item: PlacedItem, edits: &mut Vec<Edit>) -> Vec<Key> {
    let removals = removals(&Context::new(module, item));
    let is_removed = |range: TextRange| {
        let after = removals.partition_point(|edit| edit.range.start() <= range.start());
        removals[..after].last().is_some_and(|edit| edit.range.contains_range(range))
    };
    let nodes = item
        .references
        .iter()
        .filter(|it| it.key.namespace() == Namespace::Metadata && !is_removed(it.range));
    let used = nodes.map(|reference| reference.key).collect();
    edits.extend(removals.into_iter().map(|edit| edit.moved(item.start)));
    used
}

/// What goes from an item that is not itself unused, in the order of the text.
fn removals(context: &Context) -> Vec<Edit> {
    let item = context.item.item();
    if is_debug_name(item) {
        return vec![deletion::statement(item, item.entity_range)];
    }
    let is_debug = |attachment: &&Attachment| match attachment.kind {
        Some(kind) => DEBUG_ATTACHMENTS.contains(&kind),
        None => attachment.node().and_then(|key| context.lookup(key)).is_some_and(is_specialized),
    };
    let detach = |attachments: &[Attachment]| -> Vec<Edit> {
        let found = attachments.iter().filter(is_debug);
        found.map(|attachment| deletion::element(item, attachment.range)).collect()
    };
    let mut edits = match item.entity.symbol() {
        Some(symbol) => detach(&symbol.attachments),
        None if matches!(item.entity, Entity::Metadata(_) | Entity::NamedMetadata) => {
            debug_elements(context)
        }
        None => Vec::new(),
    };
    if let Some(body) = item.body() {
        edits.extend(body.records.iter().map(|record| deletion::statement(item, record.range)));
        for instruction in body.instructions.iter() {
            if is_debug_call(context, instruction) {
                edits.push(deletion::statement(item, instruction.range));
            } else {
                edits.extend(detach(&instruction.attachments));
            }
        }
    }
    if item.hidden_uses().orders_uses {
        edits.extend(debug_use_list_orders(context));
    }
    edits.sort_by_key(|edit| edit.range.start());
    edits
}

/// Deletes each `uselistorder` of a debug intrinsic, as the uses that it orders go.
fn debug_use_list_orders(context: &Context) -> Vec<Edit> {
    let is_debug = |order: &SyntaxNode| {
        let mut tokens = order.descendant_tokens();
        tokens.any(|it| it.kind() == SyntaxKind::Global && is_debug_token(it.text()))
    };
    let nodes = context.item.syntax().descendants();
    let orders = nodes.filter(|node| node.kind() == SyntaxKind::UseListOrder && is_debug(node));
    orders.map(|order| deletion::statement(&context.item, order.text_range())).collect()
}

/// Deletes the debug nodes among a tuple's elements, such as a loop's locations.
fn debug_elements(context: &Context) -> Vec<Edit> {
    let entity = context.item.syntax().first::<ast::Entity>();
    let Some(tuple) = entity.and_then(|it| it.syntax().child(SyntaxKind::MetadataTuple)) else {
        return Vec::new();
    };
    let is_debug = |element: &SyntaxNode| match element.kind() {
        SyntaxKind::MetadataReference => context
            .lookup(Key::of_token(Namespace::Metadata, context.text(element.text_range())))
            .is_some_and(is_specialized),
        kind => kind == SyntaxKind::SpecializedNode,
    };
    let elements: Vec<SyntaxNode> = tuple.children().collect();
    let runs = elements
        .chunk_by(|one, next| is_debug(one) == is_debug(next))
        .filter(|run| is_debug(&run[0]));
    runs.map(|run| {
        deletion::element(&context.item, run[0].text_range().cover(run[run.len() - 1].text_range()))
    })
    .collect()
}
