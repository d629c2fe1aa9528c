//! Types.

use std::sync::Arc;

use itertools::Itertools;
use syntax::flat::{self, Node, View};
use syntax::{SyntaxKind, literal};

use super::Scope;
use crate::{Fields, FloatKind, Key, Namespace, Sequence, Signature, Type};

impl Scope<'_> {
    pub(super) fn ty(self, node: Option<flat::Type>) -> Type {
        let Some(node) = node.filter(|node| !node.is_broken()) else { return Type::Unknown };
        let ty = match node.kind() {
            SyntaxKind::PrimitiveType => return primitive(node.text()),
            SyntaxKind::PointerType | SyntaxKind::TypedPointerType => {
                return self.pointer(*node, 0);
            }
            SyntaxKind::NamedType => {
                return self.environment.named(Key::of_token(Namespace::Type, node.text()));
            }
            SyntaxKind::ArrayType => self.sequence(node).map_or(Type::Unknown, Type::Array),
            SyntaxKind::VectorType => self.sequence(node).map_or(Type::Unknown, Type::Vector),
            SyntaxKind::StructType => Type::Struct(Arc::new(self.fields(node))),
            SyntaxKind::FunctionType => Type::Function(Arc::new(self.signature(node))),
            _ => self.target(node),
        };
        if ty.parts().all(Type::is_known) { ty } else { Type::Unknown }
    }

    /// A pointer into the address space that `owner` names, or else into `default`.
    pub(super) fn pointer(self, owner: Node, default: u32) -> Type {
        let Some(space) = owner.child(SyntaxKind::AddressSpace) else {
            return Type::Pointer(default);
        };
        let number = match space.string().as_deref() {
            Some(letter @ ("A" | "G" | "P")) => {
                letter.parse().ok().map(|letter| self.environment.address_space(letter))
            }
            _ => space.number().and_then(|number| number.try_into().ok()),
        };
        number.map_or(Type::Unknown, Type::Pointer)
    }

    pub(super) fn fields(self, node: flat::Type) -> Fields {
        let types = node.all().map(|field| self.ty(Some(field))).collect();
        Fields { is_packed: node.text().starts_with('<'), types }
    }

    pub(super) fn signature(self, node: flat::Type) -> Signature {
        let mut types = node.all().map(|part| self.ty(Some(part)));
        let result = types.next().unwrap_or(Type::Unknown);
        Signature {
            result,
            parameters: types.collect(),
            is_variadic: node.child(SyntaxKind::Ellipsis).is_some(),
        }
    }

    fn sequence(self, node: flat::Type) -> Option<Arc<Sequence>> {
        let (count, is_scalable) = (node.number()?, node.has_word("vscale"));
        Some(Arc::new(Sequence { count, is_scalable, element: self.ty(node.first()) }))
    }

    fn target(self, node: flat::Type) -> Type {
        let parts = node.children().filter_map(|child| match child.kind() {
            SyntaxKind::Quoted => Some(Some(format!(
                "\"{}\"",
                literal::escape(&literal::unescape(literal::unquote(child.text())))
            ))),
            SyntaxKind::Integer => {
                Some(literal::integer(child.text()).map(|number| number.to_string()))
            }
            _ => Some(
                Some(self.ty(Some(flat::Type::cast(child)?)))
                    .filter(Type::is_known)
                    .map(|ty| ty.to_string()),
            ),
        });
        let parts: Option<Vec<String>> = parts.collect();
        parts.map_or(Type::Unknown, |parts| {
            Type::Target(Arc::new(format!("target({})", parts.iter().format(", "))))
        })
    }
}

fn primitive(name: &str) -> Type {
    if let Some(bits) = name.strip_prefix('i') {
        return bits.parse().map_or(Type::Unknown, Type::Integer);
    }
    match name {
        "void" => Type::Void,
        "label" => Type::Label,
        "metadata" => Type::Metadata,
        "token" => Type::Token,
        "x86_amx" => Type::Amx,
        _ => FloatKind::ALL
            .into_iter()
            .find(|kind| kind.name() == name)
            .map_or(Type::Unknown, Type::Float),
    }
}
