//! Operands and constants.

use itertools::Itertools;
use syntax::flat::{self, Node};
use syntax::{SyntaxKind, TextRange};

use super::{Scope, exactly, strings, words};
use crate::{
    AggregateKind, AsmFlag, BlockAddress, InlineAsm, Key, Local, Metadata, Namespace, Operand,
    PointerWrapper, Reference, Term,
};

impl Scope<'_> {
    /// Lowers an operand. A type that is not written is unknown until the operation implies one.
    pub(super) fn operand(self, node: flat::Operand) -> Operand {
        let ty = node.ty();
        let (range, term) = match (node.value(), node.first::<flat::Operand>()) {
            (Some(value), _) if !value.is_broken() => {
                (value.range(), self.term(*value).unwrap_or(Term::Missing))
            }
            (_, Some(wrapped)) => {
                (wrapped.range(), Term::Metadata(Metadata::Value(self.operand(wrapped).into())))
            }
            _ => (TextRange::empty(node.range().end()), Term::Missing),
        };
        let type_range = ty.map(|ty| ty.range()).unwrap_or_default();
        Operand { ty: self.ty(ty), type_range, range, term }
    }

    fn operands(self, owner: Node) -> Box<[Operand]> {
        exactly(owner.all().map(|operand| self.operand(operand)))
    }

    fn term(self, node: Node) -> Option<Term> {
        let aggregate = |kind| Term::Aggregate(kind, self.operands(node));
        Some(match node.kind() {
            SyntaxKind::LocalReference => self.local(node.text()),
            SyntaxKind::GlobalReference => {
                Term::Global(Key::of_token(Namespace::Global, node.text()))
            }
            SyntaxKind::Literal => self.literal(node.children().next()?),
            SyntaxKind::StringConstant => Term::Bytes(strings(node).next()?),
            SyntaxKind::ArrayConstant => aggregate(AggregateKind::Array),
            SyntaxKind::VectorConstant => aggregate(AggregateKind::Vector),
            SyntaxKind::StructConstant if super::types::is_packed(node) => {
                aggregate(AggregateKind::PackedStruct)
            }
            SyntaxKind::StructConstant => aggregate(AggregateKind::Struct),
            SyntaxKind::SplatConstant => aggregate(AggregateKind::Splat),
            SyntaxKind::ConstantExpression => {
                Term::Expression(self.operation(flat::Operation(node))?.into())
            }
            SyntaxKind::BlockAddress => Term::BlockAddress(block_address(node)?.into()),
            SyntaxKind::WrappedPointer => {
                let wrapper = words(node, SyntaxKind::Keyword).find_map(PointerWrapper::named)?;
                Term::WrappedPointer(wrapper, self.operands(node))
            }
            SyntaxKind::InlineAsm => Term::InlineAsm(inline_asm(node)?.into()),
            _ => Term::Metadata(self.metadata(node)),
        })
    }

    fn local(self, token: &str) -> Term {
        match self.body.and_then(|body| body.find(Key::of_token(Namespace::Local, token))) {
            Some(Local::Value(value)) => Term::Value(value),
            Some(Local::Block(block)) => Term::Block(block),
            None => Term::Undefined,
        }
    }
}

fn block_address(node: Node) -> Option<BlockAddress> {
    let (function, block) = (node.child(SyntaxKind::Global)?, node.child(SyntaxKind::Local)?);
    Some(BlockAddress {
        function: Key::of_token(Namespace::Global, function.text()),
        block: Reference {
            key: Key::of_token(Namespace::Local, block.text()),
            range: block.range(),
        },
    })
}

fn inline_asm(node: Node) -> Option<InlineAsm> {
    let (template, constraints) = strings(node).collect_tuple()?;
    let flags = words(node, SyntaxKind::Keyword).filter_map(AsmFlag::named).collect();
    Some(InlineAsm { flags, template, constraints })
}
