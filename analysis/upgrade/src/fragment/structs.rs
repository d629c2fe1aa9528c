//! Guesses a missing struct's fields from the indices and constants that reach into it.

use std::collections::BTreeMap;

use ir::{Key, Namespace, Opcode};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::flat::{self, Node, Tree, View};
use syntax::{SyntaxKind, literal};

/// An index past this is taken for an array's.
const MOST_FIELDS: u64 = 4096;
/// In all structs together. One index can imply thousands.
const FIELD_BUDGET: u64 = 16 * MOST_FIELDS;
const DEEPEST: usize = 32;

#[derive(Default)]
pub(super) struct Shapes {
    by_name: FxHashMap<Key, Shape>,
    implied_fields: u64,
}

#[derive(Default)]
struct Shape {
    /// As some use spells it.
    ty: Option<String>,
    fields: BTreeMap<u64, Shape>,
    element: Option<Box<Shape>>,
    is_packed: bool,
}

impl Shapes {
    pub fn body(&self, key: Key) -> String {
        self.by_name
            .get(&key)
            .filter(|shape| !shape.fields.is_empty())
            .map_or_else(|| "{ i8 }".into(), Shape::spell_fields)
    }

    pub fn read(&mut self, tree: &Tree) {
        let operations = || tree.root().descendants().filter_map(flat::Operation::cast);
        let accessed: FxHashMap<&str, &str> = operations().filter_map(access).collect();
        let operands = tree.root().descendants().filter_map(flat::Operand::cast);
        let used: FxHashMap<&str, &str> =
            operands.clone().filter_map(|it| Some((it.value()?.text(), it.ty()?.text()))).collect();
        operations().for_each(|operation| _ = self.operation(operation, &accessed, &used));
        operands.for_each(|operand| _ = self.constant(operand));
    }

    fn named(&mut self, ty: flat::Type) -> Option<&mut Shape> {
        (ty.kind() == SyntaxKind::NamedType)
            .then(|| self.by_name.entry(Key::of_token(Namespace::Type, ty.text())).or_default())
    }

    fn operation(
        &mut self,
        node: flat::Operation,
        accessed: &FxHashMap<&str, &str>,
        used: &FxHashMap<&str, &str>,
    ) -> Option<()> {
        let (first, result) = (node.operands().next()?, node.name().map_or("", Node::text));
        let indices = || {
            node.children_of(SyntaxKind::Integer).map(|index| field_number(index.text())).collect()
        };
        let (mut ty, indices, leaf): (_, Vec<Option<u64>>, _) = match node.opcode()? {
            Opcode::GetElementPtr => {
                let index = |it: flat::Operand| {
                    field_number(it.value()?.text()).filter(|_| it.text().starts_with("i32"))
                };
                (
                    node.first().or_else(|| first.ty()?.pointee())?,
                    node.operands().skip(2).map(index).collect(),
                    accessed.get(result).copied(),
                )
            }
            Opcode::ExtractValue => (first.ty()?, indices(), used.get(result).copied()),
            Opcode::InsertValue => {
                (first.ty()?, indices(), Some(node.operands().nth(1)?.ty()?.text()))
            }
            _ => return None,
        };
        let mut indices = indices.into_iter().take(DEEPEST);
        while ty.kind() != SyntaxKind::NamedType {
            let index = indices.next()?;
            ty = ty.all().nth(if ty.kind() == SyntaxKind::StructType {
                index? as usize
            } else {
                0
            })?;
        }
        let mut implied = Some(self.implied_fields).filter(|&count| count < FIELD_BUDGET)?;
        let shape = indices.fold(self.named(ty)?, |shape, index| match index {
            Some(field) => {
                implied += (field + 1).saturating_sub(shape.field_count());
                shape.fields.entry(field).or_default()
            }
            None => shape.element.get_or_insert_default(),
        });
        shape.ty = shape.ty.take().or(leaf.map(String::from));
        self.implied_fields = implied;
        Some(())
    }

    fn constant(&mut self, operand: flat::Operand) -> Option<()> {
        let constant = operand.child(SyntaxKind::StructConstant)?;
        let shape = self.named(operand.ty()?)?;
        shape.is_packed = constant.text().starts_with('<');
        let field = |field: flat::Operand| Shape {
            ty: field.ty().map(|ty| ty.text().into()),
            ..Shape::default()
        };
        shape.fields = (0..).zip(constant.all().map(field)).collect();
        Some(())
    }
}

fn field_number(text: &str) -> Option<u64> {
    literal::integer(text)?.try_into().ok().filter(|&number| number < MOST_FIELDS)
}

/// The address of a load or a store, and the type that it moves.
fn access(node: flat::Operation<'_>) -> Option<(&str, &str)> {
    let (address, ty) = match node.opcode()? {
        Opcode::Load => (node.operands().next()?, node.first()?),
        Opcode::Store => (node.operands().nth(1)?, node.operands().next()?.ty()?),
        _ => return None,
    };
    Some((address.value()?.text(), ty.0.text()))
}

impl Shape {
    fn spell(&self) -> String {
        match &self.element {
            Some(element) => format!("[0 x {}]", element.spell()),
            None if self.fields.is_empty() => self.ty.clone().unwrap_or_else(|| "i8".into()),
            None => self.spell_fields(),
        }
    }

    fn field_count(&self) -> u64 {
        self.fields.keys().next_back().map_or(0, |last| last + 1)
    }

    fn spell_fields(&self) -> String {
        let fields = (0..self.field_count())
            .map(|index| self.fields.get(&index).map_or_else(|| "i8".into(), Self::spell))
            .join(", ");
        if self.is_packed { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") }
    }
}
