//! Operands and constants.

use syntax::flat::{self, Node, View};
use syntax::{SyntaxKind, TextRange, literal};

use super::{Scope, exactly};
use crate::{FloatKind, Key, Local, Namespace, Operand, Shape, Term};

impl Scope<'_> {
    /// Without a written type, it is unknown until the operation implies one.
    pub(super) fn operand(self, node: flat::Operand) -> Operand {
        let ty = node.ty();
        let (range, term) = match (node.value(), node.first::<flat::Operand>()) {
            (Some(value), _) if !value.is_broken() => (value.range(), self.term(*value)),
            (_, Some(wrapped)) => (wrapped.range(), Term::Metadata([self.operand(wrapped)].into())),
            _ => (TextRange::empty(node.range().end()), Term::Missing),
        };
        Operand { ty: self.ty(ty), type_range: ty.map(|ty| ty.range()), range, term }
    }

    pub(super) fn operands(self, owner: Node) -> Box<[Operand]> {
        exactly(owner.all().map(|operand| self.operand(operand)))
    }

    /// The outermost operands anywhere inside metadata.
    pub(super) fn wrapped(self, metadata: Node) -> Box<[Operand]> {
        let mut reached = metadata.range().start();
        let operands = metadata.descendants().filter_map(flat::Operand::cast).filter(|operand| {
            let is_outermost = operand.range().start() >= reached;
            reached = reached.max(operand.range().end());
            is_outermost
        });
        exactly(operands.map(|operand| self.operand(operand)))
    }

    fn term(self, node: Node) -> Term {
        let aggregate = |shape| Term::Aggregate(shape, self.operands(node));
        match node.kind() {
            SyntaxKind::LocalReference => self.local(node.text()),
            SyntaxKind::GlobalReference => {
                Term::Global(Key::of_token(Namespace::Global, node.text()))
            }
            SyntaxKind::Literal => node.children().next().map_or(Term::Missing, literal),
            SyntaxKind::StringConstant => {
                node.child(SyntaxKind::Quoted).map_or(Term::Missing, |string| {
                    Term::Bytes(literal::unescape(literal::unquote(string.text())).into())
                })
            }
            SyntaxKind::ArrayConstant => aggregate(Shape::Array),
            SyntaxKind::VectorConstant => aggregate(Shape::Vector),
            SyntaxKind::StructConstant if node.text().starts_with('<') => {
                aggregate(Shape::PackedStruct)
            }
            SyntaxKind::StructConstant => aggregate(Shape::Struct),
            SyntaxKind::SplatConstant => aggregate(Shape::Splat),
            SyntaxKind::ConstantExpression => self
                .operation(flat::Operation(node))
                .map_or(Term::Missing, |operation| Term::Expression(operation.into())),
            SyntaxKind::BlockAddress => Term::BlockAddress,
            SyntaxKind::WrappedPointer => Term::WrappedPointer(self.operands(node)),
            SyntaxKind::InlineAsm => Term::InlineAsm,
            _ => Term::Metadata(self.wrapped(node)),
        }
    }

    fn local(self, token: &str) -> Term {
        match self.body.and_then(|body| body.find(Key::of_token(Namespace::Local, token))) {
            Some(Local::Value(value)) => Term::Value(value),
            Some(Local::Block(block)) => Term::Block(block),
            None => Term::Undefined,
        }
    }
}

fn literal(token: Node) -> Term {
    match (token.kind(), token.text()) {
        (SyntaxKind::Integer, text) => {
            literal::integer(text).map_or(Term::HugeInteger, Term::Integer)
        }
        (SyntaxKind::Float, text) => match text.get(..3) {
            Some("0xH") => Term::FloatBits(FloatKind::Half),
            Some("0xR") => Term::FloatBits(FloatKind::BFloat),
            Some("0xK") => Term::FloatBits(FloatKind::X86),
            Some("0xL") => Term::FloatBits(FloatKind::Quad),
            Some("0xM") => Term::FloatBits(FloatKind::DoubleDouble),
            _ => literal::double(text).map_or(Term::Missing, Term::Float),
        },
        (_, "true") => Term::Boolean(true),
        (_, "false") => Term::Boolean(false),
        (_, "null") => Term::Null,
        (_, "none") => Term::None,
        (_, "undef") => Term::Undef,
        (_, "poison") => Term::Poison,
        _ => Term::Zero,
    }
}
