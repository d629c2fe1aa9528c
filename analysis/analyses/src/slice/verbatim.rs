//! A function as it is written, in a module that is just large enough for LLVM to verify it.

use std::collections::BTreeMap;

use document::{Context, Item, ItemId, Module, PlacedItem};
use ir::{Entity, Key, Namespace, Type, lower};
use rustc_hash::FxHashSet;
use syntax::flat::Attachment;
use syntax::{SyntaxKind, TextRange, TextSize, literal};

use super::excerpt::{self, Extent};
use super::target_lines;

/// The verifier looks into the globals that these are given.
const INSPECTING: [&str; 5] =
    ["llvm.coro.", "llvm.localrecover", "llvm.gcroot", "llvm.instrprof.", "llvm.ptrauth."];

/// The module's text, and where the function's item starts in it. The item keeps its length, with
/// spaces for its debug info. Whatever LLVM rejects in it, it rejects in the whole module too.
pub fn verbatim(context: &Context) -> Option<(String, TextSize)> {
    let (module, function) = (context.module, context.item);
    let inspects =
        function.references.iter().filter_map(|it| literal::intrinsic(context.text(it.range)));
    let inspects =
        inspects.into_iter().any(|name| INSPECTING.iter().any(|it| name.starts_with(it)));
    let depends_on_bodies =
        function.hidden_uses().refers_to_blocks || function.hidden_uses().orders_uses;
    if function.body().is_none() || !function.is_valid() || inspects || depends_on_bodies {
        return None;
    }
    let own = without_debug_info(&function);
    let (mut pending, mut seen) = (references(&own), FxHashSet::from_iter(function.key()));
    let mut texts: BTreeMap<ItemId, String> = [(function.id, own)].into();
    while let Some(key) = pending.pop() {
        let Some(item) = module.lookup(key).filter(|_| seen.insert(key)) else { continue };
        let text = stand_in(module, item)?;
        pending.extend(references(&text));
        texts.insert(item.id, text);
    }
    let (mut whole, mut start) = (target_lines(module), TextSize::default());
    for (id, text) in texts {
        start = if id == function.id { TextSize::of(&whole) } else { start };
        whole.extend([&text, "\n"]);
    }
    Some((whole, start))
}

fn stand_in(module: &Module, item: PlacedItem) -> Option<String> {
    let name = item.name()?;
    match &item.entity {
        Entity::Metadata(_) if document::metadata::is_specialized(&item) => {
            Some(format!("{name} = distinct !{{}}"))
        }
        Entity::Alias(alias) if matches!(alias.ty, Type::Function(_)) => {
            Some(excerpt::placeholder(name, Some(item), Extent::Interface))
        }
        Entity::Alias(_) => None,
        _ => excerpt::of(module, item, Extent::Interface, &mut 0).map(String::from),
    }
}

fn references(text: &str) -> Vec<Key> {
    let references = lower::references(&syntax::parse(text), None).into_iter().map(|it| it.key);
    references.filter(|key| key.namespace() != Namespace::Summary).collect()
}

fn without_debug_info(function: &Item) -> String {
    let (tree, mut text) = (function.parse(), function.text().to_owned());
    let mut comma = None;
    for node in tree.root().descendants() {
        let is_debug_info = match node.kind() {
            SyntaxKind::Attachment => {
                matches!(Attachment(node).key(), "dbg" | "DIAssignID" | "heapallocsite")
            }
            kind => kind == SyntaxKind::DebugRecord,
        };
        if is_debug_info {
            let range = std::ops::Range::<usize>::from(
                comma.map_or(node.range(), |it: TextRange| it.cover(node.range())),
            );
            text.replace_range(range.clone(), &" ".repeat(range.len()));
        }
        comma = (node.kind() == SyntaxKind::Comma).then(|| node.range());
    }
    text
}
