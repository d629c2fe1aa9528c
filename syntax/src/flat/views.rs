//! Typed views of flat nodes. Any part may be missing, since the text may be broken.

use super::Node;
use crate::{SyntaxKind, language, literal};

/// A node of a known kind.
pub trait View<'a>: Sized {
    fn cast(node: Node<'a>) -> Option<Self>;
}

impl<'a> Node<'a> {
    /// The children that are a `V`.
    pub fn all<V: View<'a>>(self) -> impl Iterator<Item = V> + Clone {
        self.children().filter_map(V::cast)
    }

    pub fn first<V: View<'a>>(self) -> Option<V> {
        self.all().next()
    }

    /// The token that gives an entity, parameter, block or instruction its name.
    pub fn name(self) -> Option<Node<'a>> {
        self.child(SyntaxKind::Name)?.children().next()
    }

    /// The first of the node's own integer tokens, as in `align 8` or `[8 x i8]`.
    pub fn number(self) -> Option<u64> {
        literal::integer(self.child(SyntaxKind::Integer)?.text())?.try_into().ok()
    }

    /// The content of the first of the node's own string tokens.
    pub fn string(self) -> Option<String> {
        Some(literal::string(self.child(SyntaxKind::Quoted)?.text()))
    }
}

macro_rules! views {
    ($($(#[$comment:meta])* $view:ident: $kind:pat $(if $guard:expr)?,)*) => {$(
        $(#[$comment])*
        #[derive(Clone, Copy)]
        pub struct $view<'a>(pub Node<'a>);

        impl<'a> View<'a> for $view<'a> {
            fn cast(node: Node<'a>) -> Option<Self> {
                matches!(node.kind(), $kind $(if $guard)?).then_some(Self(node))
            }
        }

        impl<'a> std::ops::Deref for $view<'a> {
            type Target = Node<'a>;

            fn deref(&self) -> &Node<'a> {
                &self.0
            }
        }
    )*};
}

views! {
    Function: SyntaxKind::Function,
    Parameter: SyntaxKind::Parameter,
    Block: SyntaxKind::Block,
    /// An instruction or a constant expression.
    Operation: SyntaxKind::Instruction | SyntaxKind::ConstantExpression,
    Operand: SyntaxKind::Operand,
    Attribute: SyntaxKind::Attribute,
    Attachment: SyntaxKind::Attachment,
    Type: kind if kind.is_type(),
    Value: kind if kind.is_value(),
}

impl<'a> Function<'a> {
    pub fn parameter_list(self) -> Option<Node<'a>> {
        self.child(SyntaxKind::ParameterList)
    }

    pub fn parameters(self) -> impl Iterator<Item = Parameter<'a>> {
        self.parameter_list().into_iter().flat_map(Node::all)
    }

    pub fn body(self) -> Option<Node<'a>> {
        self.child(SyntaxKind::Body)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        self.body().into_iter().flat_map(Node::all)
    }
}

impl<'a> Block<'a> {
    pub fn instructions(self) -> impl Iterator<Item = Operation<'a>> {
        self.all()
    }
}

impl<'a> Operation<'a> {
    pub fn opcode_token(self) -> Option<Node<'a>> {
        self.child(SyntaxKind::Opcode)
    }

    pub fn opcode(self) -> Option<language::Opcode> {
        language::Opcode::named(self.opcode_token()?.text())
    }

    pub fn flags(self) -> impl Iterator<Item = language::Flag> {
        self.children_of(SyntaxKind::Flag).filter_map(|flag| language::Flag::named(flag.text()))
    }

    /// The operands in the order of the text, with those of cases, incoming pairs, arguments and bundles.
    pub fn operands(self) -> impl Iterator<Item = Operand<'a>> {
        use SyntaxKind::{ArgumentList, Bundle, Case, Incoming};
        self.children().flat_map(|child| {
            let is_group = matches!(child.kind(), ArgumentList | Bundle | Case | Incoming);
            is_group.then(|| child.all()).into_iter().flatten().chain(Operand::cast(child))
        })
    }
}

impl<'a> Operand<'a> {
    pub fn ty(self) -> Option<Type<'a>> {
        self.first()
    }

    pub fn value(self) -> Option<Value<'a>> {
        self.first()
    }
}

impl<'a> Type<'a> {
    /// What a typed pointer, or each one of a vector of them, points to.
    pub fn pointee(self) -> Option<Type<'a>> {
        match self.kind() {
            SyntaxKind::TypedPointerType => self.first(),
            SyntaxKind::VectorType => self.first::<Type>()?.pointee(),
            _ => None,
        }
    }
}

impl<'a> Attachment<'a> {
    /// `dbg`, in `!dbg !7`.
    pub fn key(self) -> &'a str {
        self.child(SyntaxKind::MetadataName).map_or("", |name| &name.text()[1..])
    }
}
