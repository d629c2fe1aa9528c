//! Types.

use std::sync::Arc;

use syntax::flat::{self, Node};
use syntax::{SyntaxKind, literal};

use super::{Scope, strings, words};
use crate::{
    Fields, FloatKind, Key, Namespace, Sequence, Signature, TargetType, Type, Unsupported,
};

impl Scope<'_> {
    pub(super) fn ty(self, node: Option<flat::Type>) -> Type {
        let Some(node) = node.filter(|node| !node.is_broken()) else { return Type::Unknown };
        let ty = self.written_type(node);
        if !ty.is_known() {
            self.mark_unsupported(Unsupported::UnknownType);
        }
        ty
    }

    fn written_type(self, node: flat::Type) -> Type {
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
            _ => self.target(node).map_or(Type::Unknown, Type::Target),
        };
        if ty.parts().all(Type::is_known) { ty } else { Type::Unknown }
    }

    /// A pointer into the address space that `owner` names, or else into `default`.
    pub(super) fn pointer(self, owner: Node, default: u32) -> Type {
        let Some(space) = owner.child(SyntaxKind::AddressSpace) else {
            return Type::Pointer(default);
        };
        let number = match space.string() {
            Some(name) => self.environment.parsed_layout.named_space(&name),
            None => space.number().and_then(|number| number.try_into().ok()),
        };
        self.require(number, Unsupported::UnknownType).map_or(Type::Unknown, Type::Pointer)
    }

    pub(super) fn fields(self, node: flat::Type) -> Fields {
        let types = node.all().map(|field| self.ty(Some(field))).collect();
        Fields { is_packed: is_packed(*node), types }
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

    fn target(self, node: flat::Type) -> Option<Arc<TargetType>> {
        let integer = |token| literal::integer(token)?.try_into().ok();
        Some(Arc::new(TargetType {
            name: strings(*node).next()?,
            types: node.all().map(|parameter| self.ty(Some(parameter))).collect(),
            integers: words(*node, SyntaxKind::Integer).map(integer).collect::<Option<_>>()?,
        }))
    }
}

/// Whether a struct's type or constant is `<{ … }>`.
pub(super) fn is_packed(structure: Node) -> bool {
    structure.children().next().is_some_and(|first| first.kind() == SyntaxKind::LeftAngle)
}

fn primitive(name: &str) -> Type {
    if let Some(bits) = name.strip_prefix('i') {
        return bits.parse().map_or(Type::Unknown, Type::Integer);
    }
    if let Some(Ok(bits)) = name.strip_prefix('b').map(str::parse) {
        return Type::Byte(bits);
    }
    match name {
        "void" => Type::Void,
        "label" => Type::Label,
        "metadata" => Type::Metadata,
        "token" => Type::Token,
        "x86_amx" => Type::Amx,
        _ => FloatKind::named(name).map_or(Type::Unknown, Type::Float),
    }
}
