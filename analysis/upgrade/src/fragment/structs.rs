//! Guesses a missing struct's fields from the indices and constants that reach into it.

use std::collections::BTreeMap;

use ir::{Key, Namespace, Opcode};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind, SyntaxNode, literal};

/// An index past this is taken for an array's.
const MAX_FIELDS: u64 = 4096;
/// The most fields in all structs together. One index can imply thousands.
const FIELD_BUDGET: u64 = 16 * MAX_FIELDS;
/// The most indices of one operation that are followed.
const MAX_DEPTH: usize = 32;

/// A type for each of some local values, by name.
type LocalTypes = FxHashMap<String, ast::Type>;

/// What the uses show of each named struct.
#[derive(Default)]
pub(super) struct StructGuesses {
    by_name: FxHashMap<Key, TypeGuess>,
    implied_fields: u64,
}

/// What the uses show of one type.
#[derive(Default)]
struct TypeGuess {
    /// The type, as some use spells it.
    ty: Option<String>,
    fields: BTreeMap<u64, TypeGuess>,
    element: Option<Box<TypeGuess>>,
    is_packed: bool,
}

impl StructGuesses {
    pub fn body(&self, key: Key) -> String {
        self.by_name
            .get(&key)
            .filter(|guess| !guess.fields.is_empty())
            .map_or_else(|| "{ i8 }".into(), TypeGuess::spell_fields)
    }

    /// Learns from the uses in one item.
    pub fn read(&mut self, root: &SyntaxNode) {
        let operations = || root.descendants().filter_map(ast::Operation::cast);
        let operands = || root.descendants().filter_map(ast::Operand::cast);
        let accessed = operations().filter_map(|operation| access(&operation)).collect();
        let used = operands().filter_map(|it| Some((local(&it)?, it.ty()?))).collect();
        operations().for_each(|operation| _ = self.operation(&operation, &accessed, &used));
        operands().for_each(|operand| _ = self.constant(&operand));
    }

    fn named(&mut self, ty: &ast::Type) -> Option<&mut TypeGuess> {
        let name =
            ty.syntax().first_token().filter(|_| ty.syntax().kind() == SyntaxKind::NamedType)?;
        Some(self.by_name.entry(Key::of_token(Namespace::Type, name.text())).or_default())
    }

    /// Follows an operation's indices into a struct. The field that they reach has the type that is
    /// `accessed` at the result, or that the result is `used` as.
    fn operation(
        &mut self,
        node: &ast::Operation,
        accessed: &LocalTypes,
        used: &LocalTypes,
    ) -> Option<()> {
        let first = node.operands().next()?;
        let of_result = |types: &LocalTypes| types.get(node.syntax().name()?.text()).cloned();
        let indices = || {
            node.syntax().tokens(SyntaxKind::Integer).map(|it| field_number(it.text())).collect()
        };
        let (mut ty, indices, leaf): (_, Vec<Option<u64>>, _) = match node.opcode()? {
            Opcode::GetElementPtr => {
                let index = |it: ast::Operand| {
                    let is_field = it.ty()?.syntax().text() == "i32";
                    field_number(&it.value()?.to_string()).filter(|_| is_field)
                };
                let ty = node.written_type().or_else(|| first.ty()?.pointee())?;
                (ty, node.operands().skip(2).map(index).collect(), of_result(accessed))
            }
            Opcode::ExtractValue => (first.ty()?, indices(), of_result(used)),
            Opcode::InsertValue => (first.ty()?, indices(), Some(node.operands().nth(1)?.ty()?)),
            _ => return None,
        };
        let mut indices = indices.into_iter().take(MAX_DEPTH);
        while ty.syntax().kind() != SyntaxKind::NamedType {
            let (index, is_struct) =
                (indices.next()?, ty.syntax().kind() == SyntaxKind::StructType);
            ty = ty.syntax().all().nth(if is_struct { index? as usize } else { 0 })?;
        }
        let mut implied = Some(self.implied_fields).filter(|&count| count < FIELD_BUDGET)?;
        let guess = indices.fold(self.named(&ty)?, |guess, index| match index {
            Some(field) => {
                implied += (field + 1).saturating_sub(guess.field_count());
                guess.fields.entry(field).or_default()
            }
            None => guess.element.get_or_insert_default(),
        });
        guess.ty = guess.ty.take().or(leaf.map(|ty| ty.to_string()));
        self.implied_fields = implied;
        Some(())
    }

    fn constant(&mut self, operand: &ast::Operand) -> Option<()> {
        let constant = operand.syntax().child(SyntaxKind::StructConstant)?;
        let guess = self.named(&operand.ty()?)?;
        guess.is_packed = constant.token(SyntaxKind::LeftAngle).is_some();
        let field = |field: ast::Operand| TypeGuess {
            ty: field.ty().map(|ty| ty.to_string()),
            ..TypeGuess::default()
        };
        guess.fields = (0..).zip(constant.all().map(field)).collect();
        Some(())
    }
}

fn field_number(text: &str) -> Option<u64> {
    literal::integer(text)?.try_into().ok().filter(|&number| number < MAX_FIELDS)
}

/// The name of the local value that `operand` is.
fn local(operand: &ast::Operand) -> Option<String> {
    Some(operand.syntax().child(SyntaxKind::LocalReference)?.to_string())
}

/// The local address of a load or a store, and the type that it moves.
fn access(node: &ast::Operation) -> Option<(String, ast::Type)> {
    let (address, ty) = match node.opcode()? {
        Opcode::Load => (node.operands().next()?, node.written_type()?),
        Opcode::Store => (node.operands().nth(1)?, node.operands().next()?.ty()?),
        _ => return None,
    };
    Some((local(&address)?, ty))
}

impl TypeGuess {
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
