//! The typed AST, over the rowan tree. Any part may be missing, since the text may be broken.

use std::fmt;

pub use rowan::ast::AstNode;

use crate::{Ir, NodeExt, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken, language, literal};

macro_rules! nodes {
    ($($(#[$comment:meta])* $node:ident: $kind:pat $(if $guard:expr)?,)*) => {$(
        $(#[$comment])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $node(SyntaxNode);

        impl AstNode for $node {
            type Language = Ir;

            fn can_cast(kind: SyntaxKind) -> bool {
                matches!(kind, $kind $(if $guard)?)
            }

            fn cast(node: SyntaxNode) -> Option<Self> {
                Self::can_cast(node.kind()).then_some(Self(node))
            }

            fn syntax(&self) -> &SyntaxNode {
                &self.0
            }
        }

        impl fmt::Display for $node {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

nodes! {
    /// What an item defines or declares: a function, a global, a type and so on.
    Entity: kind if kind.is_entity(),
    /// A `define` or a `declare`.
    Function: SyntaxKind::Function,
    /// `ptr noundef %p`, in a function's header.
    Parameter: SyntaxKind::Parameter,
    /// A function's blocks, with their braces.
    Body: SyntaxKind::Body,
    /// A label, if it is written, and the statements up to a terminator.
    Block: SyntaxKind::Block,
    /// An instruction or a constant expression.
    Operation: SyntaxKind::Instruction | SyntaxKind::ConstantExpression,
    /// `#dbg_value(…)` or another debug record.
    DebugRecord: SyntaxKind::DebugRecord,
    /// One `[value, label]` of a `phi`.
    Incoming: SyntaxKind::Incoming,
    /// A call's arguments, with their parentheses.
    ArgumentList: SyntaxKind::ArgumentList,
    /// A value, after its type and attributes where the grammar has them.
    Operand: SyntaxKind::Operand,
    /// `nounwind`, `align 8`, `"key"="value"` or `#0`.
    Attribute: SyntaxKind::Attribute,
    /// `!dbg !7`, on an instruction, a function or a global.
    Attachment: SyntaxKind::Attachment,
    /// `!DILocation(…)` or another node of debug info.
    SpecializedNode: SyntaxKind::SpecializedNode,
    /// `line: 3`, in a specialized node or a summary.
    Field: SyntaxKind::Field,
    /// Any type.
    Type: kind if kind.is_type(),
    /// A name, a constant or metadata, without its type.
    Value: kind if kind.is_value(),
}

impl Function {
    pub fn result_type(&self) -> Option<Type> {
        self.0.first()
    }

    pub fn parameter_list(&self) -> Option<SyntaxNode> {
        self.0.child(SyntaxKind::ParameterList)
    }

    pub fn parameters(&self) -> impl Iterator<Item = Parameter> + use<> {
        self.parameter_list().into_iter().flat_map(|list| list.all())
    }

    pub fn is_variadic(&self) -> bool {
        self.parameter_list().is_some_and(|list| list.token(SyntaxKind::Ellipsis).is_some())
    }

    pub fn body(&self) -> Option<Body> {
        self.0.first()
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> + use<> {
        self.body().into_iter().flat_map(|body| body.0.all())
    }
}

impl Body {
    pub fn opening_brace(&self) -> Option<SyntaxToken> {
        self.0.first_token().filter(|token| token.kind() == SyntaxKind::LeftBrace)
    }

    /// The brace that ends the body, even if recovery took it for part of a broken line.
    pub fn closing_brace(&self) -> Option<SyntaxToken> {
        self.0.last_token().filter(|token| token.kind() == SyntaxKind::RightBrace)
    }
}

impl Operation {
    pub fn opcode_token(&self) -> Option<SyntaxToken> {
        self.0.token(SyntaxKind::Opcode)
    }

    pub fn opcode(&self) -> Option<language::Opcode> {
        language::Opcode::named(self.opcode_token()?.text())
    }

    /// Each place where `flag` is written.
    pub fn flag_tokens(&self, flag: language::Flag) -> impl Iterator<Item = SyntaxToken> + use<> {
        self.0.tokens(SyntaxKind::Flag).filter(move |token| token.text() == flag.name())
    }

    /// The type that belongs to no operand: what is loaded, allocated, indexed, cast to or returned.
    pub fn written_type(&self) -> Option<Type> {
        self.0.first()
    }

    /// The operands in the order of the text, with those of cases, `phi` entries, arguments and
    /// bundles. A call's callee is the first.
    pub fn operands(&self) -> impl Iterator<Item = Operand> + use<> {
        use SyntaxKind::{ArgumentList, Bundle, Case, Incoming};
        self.0.children().flat_map(|child| {
            let is_group = matches!(child.kind(), ArgumentList | Bundle | Case | Incoming);
            is_group.then(|| child.all()).into_iter().flatten().chain(Operand::cast(child))
        })
    }

    pub fn argument_list(&self) -> Option<ArgumentList> {
        self.0.first()
    }

    /// The entries of a `phi`.
    pub fn incoming(&self) -> impl Iterator<Item = Incoming> + use<> {
        self.0.all()
    }
}

impl ArgumentList {
    pub fn arguments(&self) -> impl Iterator<Item = Operand> + use<> {
        self.0.all()
    }
}

impl Operand {
    pub fn ty(&self) -> Option<Type> {
        self.0.first()
    }

    pub fn value(&self) -> Option<Value> {
        self.0.first()
    }
}

impl Type {
    /// What a typed pointer, or each one of a vector of them, points to.
    pub fn pointee(&self) -> Option<Self> {
        match self.0.kind() {
            SyntaxKind::TypedPointerType => self.0.first(),
            SyntaxKind::VectorType => self.0.first::<Self>()?.pointee(),
            _ => None,
        }
    }

    /// The type's tokens without the trivia between them, so that like types compare equal.
    pub fn spelling(&self) -> String {
        let code = self.0.descendant_tokens().filter(|token| !token.kind().is_trivia());
        code.fold(String::new(), |spelling, token| spelling + token.text())
    }
}

impl Attribute {
    /// The language's entry for the attribute, unless it is a string or a group.
    pub fn info(&self) -> Option<&'static language::AttributeInfo> {
        language::attribute(self.0.token(SyntaxKind::AttributeName)?.text())
    }
}

impl Attachment {
    /// `!dbg`, in `!dbg !7`.
    pub fn key(&self) -> Option<SyntaxToken> {
        self.0.token(SyntaxKind::MetadataName)
    }

    /// `!7`, in `!dbg !7`.
    pub fn value(&self) -> Option<Value> {
        self.0.first()
    }
}

impl SpecializedNode {
    /// `!DILocation`, in `!DILocation(…)`.
    pub fn class(&self) -> Option<SyntaxToken> {
        self.0.token(SyntaxKind::MetadataName)
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        self.0.all()
    }

    pub fn field(&self, key: &str) -> Option<Field> {
        self.fields().find(|field| field.key() == key)
    }
}

impl Field {
    /// `line`, in `line: 3`.
    pub fn key(&self) -> String {
        let label = self.0.first_token();
        label.map(|label| label.text().trim_end_matches(':').into()).unwrap_or_default()
    }

    /// The node or the token after the key. Of several flags, it is the first.
    pub fn value(&self) -> Option<SyntaxElement> {
        self.0.children_with_tokens().filter(|child| !child.kind().is_trivia()).nth(1)
    }

    /// The content of the field's value, if that is a string.
    pub fn string(&self) -> Option<String> {
        Some(literal::string(self.0.token(SyntaxKind::Quoted)?.text()))
    }
}
