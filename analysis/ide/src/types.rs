//! The named types behind a value.

use document::Module;
use document::names::Referent;
use ir::{Definition, Entity, Key, Local, Opcode, Type};
use itertools::Itertools;
use syntax::TextRange;

use crate::debug_info::DebugNode;

/// Where the named types of `referent` are defined. For a pointer they are those of what it was
/// made to point to, and for a node of debug info, its source type.
pub fn definitions(module: &Module, referent: Referent) -> Vec<TextRange> {
    let keys = keys(module, referent).unwrap_or_default().into_iter().unique();
    keys.filter_map(|key| Referent::Item(key).definition(module)).collect()
}

fn keys(module: &Module, referent: Referent) -> Option<Vec<Key>> {
    let item = referent.item(module)?.item();
    let ty = match (referent.local(module), &item.entity) {
        (Some(Local::Block(_)), _) => return None,
        (Some(Local::Value(value)), _) => {
            let body = item.body()?;
            match body[value].definition {
                Definition::Instruction(id)
                    if matches!(body[id].opcode, Opcode::Alloca | Opcode::GetElementPtr) =>
                {
                    body[id].written_type().clone()
                }
                Definition::Parameter(index) => {
                    let attributes = item.function()?.parameters.get(index)?.attributes.iter();
                    let mut pointees = attributes.filter_map(|attribute| match &attribute.kind {
                        ir::AttributeKind::Keyword(_, ir::Argument::Type(ty)) => Some(ty),
                        _ => None,
                    });
                    pointees.next().unwrap_or(&body[value].ty).clone()
                }
                _ => body[value].ty.clone(),
            }
        }
        (_, Entity::Function(function)) => Type::Function(function.signature.clone()),
        (_, Entity::Variable(variable)) => variable.ty.clone(),
        (_, Entity::Alias(alias)) => alias.ty.clone(),
        (_, Entity::Type) => return Some(vec![item.key()?]),
        _ => {
            let node = DebugNode::of(module, referent.key())?;
            return Some(vec![node.key("type").or_else(|| node.key("baseType"))?]);
        }
    };
    Some(named_within(&ty))
}

/// The named types inside `ty`. An alias can make a type far larger than its text, so the search
/// is bounded.
fn named_within(ty: &Type) -> Vec<Key> {
    const VISITS: usize = 1000;
    let mut pending = std::collections::VecDeque::from([ty]);
    let visited = std::iter::from_fn(|| {
        let ty = pending.pop_front()?;
        pending.extend(ty.parts().take(VISITS));
        Some(ty)
    });
    visited
        .take(VISITS)
        .filter_map(|ty| if let Type::Named(named) = ty { Some(named.key) } else { None })
        .collect()
}
