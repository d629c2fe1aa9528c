//! What a name stands for.

use analyses::demangle::demangle;
use document::names::{Occurrence, Referent};
use document::wording::{quote, shortened};
use document::{Context, Module, PlacedItem};
use ir::{BlockId, Body, Definition, Entity, Local, Namespace, ValueId};
use itertools::Itertools;
use syntax::ast::{self, AstNode};
use syntax::language::intrinsics;
use syntax::{NodeExt, SyntaxKind};

use super::{MAX_LISTED, Part, describe_node};
use crate::debug_info;
use crate::debug_info::DebugNode;

/// How many characters of a definition are shown.
const MAX_DEFINITION_LENGTH: usize = 600;

pub(super) fn describe(context: &Context, name: Occurrence) -> Vec<Part> {
    let (module, owner) = (context.module, name.referent.item(context.module));
    if let Referent::Item(_) = name.referent {
        return describe_item(module, owner, context.text(name.range - context.item.start));
    }
    let Some((owner, body)) = owner.and_then(|owner| Some((owner, owner.item().body()?))) else {
        return Vec::new();
    };
    match name.referent.local(module) {
        Some(Local::Value(value)) if owner.id == context.item.id => {
            describe_value(context, body, value, name)
        }
        Some(Local::Block(block)) => describe_block(owner.text(), body, block),
        _ => Vec::new(),
    }
}

fn describe_value(context: &Context, body: &Body, id: ValueId, name: Occurrence) -> Vec<Part> {
    let value = &body[id];
    let mut text = format!("{} {}", value.ty, value.name.spelling(context.source()));
    match value.definition {
        Definition::Parameter(index) => {
            let parameter =
                context.item.function().and_then(|function| function.parameters.get(index));
            let attributes = parameter.iter().flat_map(|parameter| &parameter.attributes);
            let attributes =
                attributes.map(|attribute| format!("{} ", context.text(attribute.range))).join("");
            text = format!(
                "{} {attributes}{} ; parameter {}",
                value.ty,
                value.name.spelling(context.source()),
                index + 1
            );
        }
        Definition::Instruction(instruction) if !name.is_definition => {
            text = format!(
                "{text}\n{}",
                shortened(context.text(body[instruction].range), MAX_DEFINITION_LENGTH)
            );
        }
        _ => {}
    }
    let variables = debug_info::variables(context, value.name.key).into_iter().take(MAX_LISTED);
    let variables = variables
        .map(|variable| Part::Prose(format!("{}.", describe_node(context.module, &variable))));
    std::iter::once(Part::Ir(text)).chain(variables).collect()
}

fn describe_block(text: &str, body: &Body, block: BlockId) -> Vec<Part> {
    let name = |block: BlockId| quote(body[block].name.spelling(text));
    let list = |heading: &str, blocks: &[BlockId]| {
        let count = blocks.iter().unique().count();
        let more = if count > MAX_LISTED {
            format!(" and {} more", count - MAX_LISTED)
        } else {
            String::new()
        };
        let names = blocks.iter().unique().take(MAX_LISTED).map(|&block| name(block)).join(", ");
        (count > 0).then(|| format!("{heading}: {names}{more}."))
    };
    let (graph, dominators, loops) = (body.graph(), body.dominators(), body.loops());
    let dominance = match dominators.parent(block) {
        _ if block == BlockId::ENTRY => Some("The function starts here.".into()),
        _ if !body.has_known_flow => None,
        Some(parent) => Some(format!("Immediate dominator: {}.", name(parent))),
        None => Some("Unreachable: no path from the entry leads here.".into()),
    };
    let innermost = loops.innermost(block).filter(|_| body.has_known_flow).map(|id| &loops[id]);
    let looping = innermost.and_then(|inner| {
        if inner.header == block {
            list(&format!("Heads a loop of depth {}. Latches", inner.depth), &inner.latches)
        } else {
            Some(format!("In the loop of depth {} that {} heads.", inner.depth, name(inner.header)))
        }
    });
    let facts = [
        list("Predecessors", graph.predecessors(block)),
        list("Successors", graph.successors(block)),
        dominance,
        looping,
    ];
    let heading = Part::Ir(format!("label {}", body[block].name.spelling(text)));
    std::iter::once(heading).chain(facts.into_iter().flatten().map(Part::Prose)).collect()
}

fn describe_item(module: &Module, item: Option<PlacedItem>, token: &str) -> Vec<Part> {
    let mut parts: Vec<Part> = demangle(token).map(Part::Demangled).into_iter().collect();
    let intrinsic = syntax::literal::intrinsic(token);
    match item {
        Some(item) => parts.push(Part::Ir(definition(module, item))),
        None => parts.extend(intrinsic.map(|name| Part::Intrinsic(name.into()))),
    }
    parts.extend(intrinsic.and_then(intrinsics::explain).map(Part::Term));
    let node = item.and_then(|item| {
        let node =
            DebugNode::of(module, debug_info::attached(&item.entity.symbol()?.attachments)?)?;
        Some(node.follow(module, "var").unwrap_or(node))
    });
    parts.extend(node.map(|node| Part::Prose(format!("{}.", describe_node(module, &node)))));
    parts
}

/// The text of a definition, with a function's attribute groups or the nodes that a tuple holds.
fn definition(module: &Module, item: PlacedItem) -> String {
    let line =
        |item: PlacedItem| shortened(&item.text()[item.interface_range()], MAX_DEFINITION_LENGTH);
    let inlined = match item.entity {
        Entity::Function(_) => Some(Namespace::AttributeGroup),
        Entity::Metadata(_) | Entity::NamedMetadata if is_tuple(item) => Some(Namespace::Metadata),
        _ => None,
    };
    let header = item.interface_range();
    let used = item
        .references
        .iter()
        .take_while(|used| header.contains_range(used.range))
        .map(|used| used.key);
    let used = used.filter(|&key| Some(key.namespace()) == inlined && Some(key) != item.key());
    let used = used.unique().filter_map(|key| module.lookup(key)).take(MAX_LISTED);
    std::iter::once(item).chain(used).map(line).join("\n")
}

fn is_tuple(item: PlacedItem) -> bool {
    let entity = item.syntax().first::<ast::Entity>();
    let tuple = entity.and_then(|entity| entity.syntax().child(SyntaxKind::MetadataTuple));
    tuple.is_some_and(|tuple| !tuple.is_broken())
}
