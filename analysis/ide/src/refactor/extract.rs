//! One function as a module of its own, for a person to read or to put in a bug report.
//!
//! Unlike a [`analyses::slice`], it keeps the text as written, with its comments and debug info.

use std::collections::BTreeMap;

use analyses::slice::declaration;
use document::{Context, ItemId, Module, PlacedItem};
use ir::{Alias, Entity, Key, Namespace, Term, Type};
use itertools::Itertools;
use syntax::flat::Node;
use syntax::{SyntaxKind, TextRange};

use crate::debug_info::DebugNode;

/// How much of an item is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    Declaration,
    Whole,
}

/// The function that is `context`'s item, with all that it refers to. Other functions are declared.
pub fn function(context: &Context) -> String {
    let module = context.module;
    let is_setting = |item: &PlacedItem| {
        matches!(item.entity, Entity::Triple | Entity::DataLayout | Entity::SourceFilename(_))
    };
    let flags = module.lookup(Key::named(Namespace::Metadata, b"llvm.module.flags"));
    let roots = module.items().filter(is_setting).chain(flags).chain([context.item]);
    let mut pending = roots.map(|item| (item, Extent::Whole)).collect_vec();
    let mut taken: BTreeMap<ItemId, (PlacedItem, Extent, String)> = BTreeMap::new();
    while let Some((item, extent)) = pending.pop() {
        if taken.get(&item.id).is_some_and(|&(_, present, _)| present >= extent) {
            continue;
        }
        let (text, kept) = excerpt(item, extent, item.id == context.item.id);
        let used = item
            .references
            .iter()
            .filter(|used| kept.iter().any(|range| range.contains_range(used.range)));
        pending
            .extend(used.filter_map(|used| Some((module.lookup(used.key)?, Extent::Declaration))));
        if extent == Extent::Whole || item.function().is_none() {
            pending.extend(
                block_address_targets(module, item)
                    .into_iter()
                    .map(|function| (function, Extent::Whole)),
            );
        }
        taken.insert(item.id, (item, extent, text));
    }
    let is_unit = |item: &PlacedItem| {
        let is_node = matches!(item.entity, Entity::Metadata(_));
        let record = item.key().filter(|_| is_node).and_then(|key| DebugNode::of(module, key));
        record.is_some_and(|record| record.class == "DICompileUnit")
    };
    let units = taken.values().map(|&(item, ..)| item).filter(is_unit);
    let units = units.filter_map(|item| item.item().name()).join(", ");
    let sections = taken.values().chunk_by(|(item, ..)| {
        (std::mem::discriminant(&item.entity), item.function().map(|_| item.id))
    });
    let text = sections
        .into_iter()
        .map(|(_, section)| section.map(|(.., text)| format!("{text}\n")).join(""))
        .join("\n");
    if units.is_empty() { text } else { format!("{text}\n!llvm.dbg.cu = !{{{units}}}\n") }
}

/// The text that is taken of an item, and the ranges of the item whose names that still uses.
fn excerpt(item: PlacedItem, extent: Extent, has_comments: bool) -> (String, Vec<TextRange>) {
    match &item.entity {
        Entity::Function(function) if function.body.is_some() && extent == Extent::Declaration => {
            let tree = item.parse();
            // A section or a collector concerns only the body.
            let is_wanted = |part: &Node| part.kind() != SyntaxKind::Property;
            let parts = tree.entity().into_iter().flat_map(declaration::parts).filter(is_wanted);
            let parts = parts.collect_vec();
            let ranges = parts.iter().map(|part| part.range()).collect();
            (format!("declare{}", declaration::spell(parts)), ranges)
        }
        Entity::Alias(alias) => {
            let target =
                alias.target.as_ref().map_or(item.entity_range, |target| target.full_range());
            (
                alias_declaration(item.name().unwrap_or_default(), alias),
                vec![TextRange::up_to(target.start())],
            )
        }
        _ if has_comments => (item.text().trim().into(), vec![item.entity_range]),
        _ => (item.text()[item.entity_range].into(), vec![item.entity_range]),
    }
}

/// The declaration that replaces an alias, which would need a definition to lead to.
fn alias_declaration(name: &str, alias: &Alias) -> String {
    let space = declaration::address_space(&alias.symbol.ty);
    match &alias.ty {
        Type::Function(signature) => {
            let types = signature.parameters.iter().map(Type::to_string);
            let parameters = types.chain(signature.is_variadic.then(|| "...".into())).join(", ");
            format!("declare {} {name}({parameters}){space}", signature.result)
        }
        ty => format!("{name} = external{space} global {ty}"),
    }
}

/// The functions whose blocks `item` takes the addresses of. Those need their bodies.
fn block_address_targets<'a>(module: &'a Module, item: PlacedItem) -> Vec<PlacedItem<'a>> {
    let mut functions = Vec::new();
    item.entity.walk(&mut |operand| {
        if let Term::BlockAddress(address) = &operand.term {
            functions.extend(module.lookup(address.function));
        }
    });
    functions
}
