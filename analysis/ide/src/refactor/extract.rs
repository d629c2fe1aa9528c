//! One function as a module of its own, for a person to read or to put in a bug report.
//!
//! Unlike a [`analyses::slice`], it keeps the text as written, with its comments and debug info.

use std::collections::BTreeMap;

use document::{Context, ItemId, Module, PlacedItem};
use ir::{Alias, Entity, Key, Namespace, Term, Type};
use itertools::Itertools;
use syntax::flat::Node;
use syntax::{SyntaxKind, TextRange};

use crate::debug_info::Record;

/// How much of an item is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Share {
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
    let mut pending = roots.map(|item| (item, Share::Whole)).collect_vec();
    let mut taken: BTreeMap<ItemId, (PlacedItem, Share, String)> = BTreeMap::new();
    while let Some((item, share)) = pending.pop() {
        if taken.get(&item.id).is_some_and(|&(_, present, _)| present >= share) {
            continue;
        }
        let (text, kept) = excerpt(item, share, item.id == context.item.id);
        let used = item
            .references
            .iter()
            .filter(|used| kept.iter().any(|range| range.contains_range(used.range)));
        pending
            .extend(used.filter_map(|used| Some((module.lookup(used.key)?, Share::Declaration))));
        if share == Share::Whole || item.function().is_none() {
            pending.extend(
                addressed(module, item).into_iter().map(|function| (function, Share::Whole)),
            );
        }
        taken.insert(item.id, (item, share, text));
    }
    let is_unit = |item: &PlacedItem| {
        let is_node = matches!(item.entity, Entity::Metadata(_));
        let record = item.key().filter(|_| is_node).and_then(|key| Record::of(module, key));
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

/// The text, and the ranges of the item whose names it still uses.
fn excerpt(item: PlacedItem, share: Share, has_comments: bool) -> (String, Vec<TextRange>) {
    match &item.entity {
        Entity::Function(function) if function.body.is_some() && share == Share::Declaration => {
            let tree = item.parse();
            let parts = tree
                .entity()
                .into_iter()
                .flat_map(Node::children)
                .skip(1)
                .filter(|part| suits_declaration(*part));
            let parts = parts.collect_vec();
            let spaced = |part: &Node| {
                format!(
                    "{}{}",
                    if part.kind() == SyntaxKind::ParameterList { "" } else { " " },
                    part.text()
                )
            };
            (
                format!("declare{}", parts.iter().map(spaced).join("")),
                parts.iter().map(|part| part.range()).collect(),
            )
        }
        Entity::Alias(alias) => {
            let target =
                alias.target.as_ref().map_or(item.entity_range, |target| target.full_range());
            (
                stand_in(item.name().unwrap_or_default(), alias),
                vec![TextRange::up_to(target.start())],
            )
        }
        _ if has_comments => (item.text().trim().into(), vec![item.entity_range]),
        _ => (item.text()[item.entity_range].into(), vec![item.entity_range]),
    }
}

fn suits_declaration(part: Node) -> bool {
    match part.kind() {
        SyntaxKind::Body | SyntaxKind::Comdat | SyntaxKind::Attachment | SyntaxKind::Property => {
            false
        }
        SyntaxKind::Linkage => !syntax::language::LINKAGES.contains(&part.text()),
        _ => true,
    }
}

/// An alias needs a definition to lead to, so it becomes a declaration.
fn stand_in(name: &str, alias: &Alias) -> String {
    let pointer = alias.symbol.ty.to_string();
    let space = pointer.strip_prefix("ptr").unwrap_or_default();
    match &alias.ty {
        Type::Function(signature) => {
            let parameters = &signature.to_string()[signature.result.to_string().len() + 1..];
            format!("declare {} {name}{parameters}{space}", signature.result)
        }
        ty => format!("{name} = external{space} global {ty}"),
    }
}

/// The functions whose blocks `item` takes the addresses of. Those need their bodies.
fn addressed<'a>(module: &'a Module, item: PlacedItem) -> Vec<PlacedItem<'a>> {
    let mut functions = Vec::new();
    item.entity.walk(&mut |operand| {
        if matches!(operand.term, Term::BlockAddress(_)) {
            let after =
                item.references.partition_point(|used| used.range.start() < operand.range.start());
            functions.extend(item.references.get(after).and_then(|used| module.lookup(used.key)));
        }
    });
    functions
}
