//! Floats and splats.

use document::Edit;
use ir::{FloatKind, Type};
use itertools::Itertools;
use syntax::flat::{self, Node};
use syntax::release::Form;
use syntax::{Release, SyntaxKind};

use super::respelling::{Respeller, Respelling, Spelling};

/// The most lanes that a splat is written out for.
const MAX_LANES: u64 = 1 << 16;

impl Respeller<'_> {
    pub(super) fn float(&self, token: Node, literal: Node) -> Option<Spelling> {
        let kind = match self.type_at(literal.range()) {
            Some(&Type::Float(kind)) => kind,
            _ => self.type_before(token)?,
        };
        let bits = kind.parse(token.text()).ok()?;
        Spelling::exact([Edit::replace(token.range(), kind.hexadecimal(bits))])
    }

    /// The type of a float that lowering leaves out, such as one in a field of debug info.
    fn type_before(&self, token: Node) -> Option<FloatKind> {
        use syntax::NodeExt;
        FloatKind::named(self.context.item.syntax().code_before(token.range().start())?.text())
    }

    /// The decimals that only LLVM 23 reads, which rounds them to their types. The syntax alone
    /// does not show them, so no other release counts as rejecting them here.
    pub(super) fn rounded_decimals(&self) -> Vec<Respelling> {
        let mut found = Vec::new();
        if self.to >= Release::ROUNDED_DECIMALS {
            return found;
        }
        self.context.item.entity.walk(&mut |operand| {
            if let Type::Float(kind) = operand.ty
                && operand.needs_rounding()
                && let Ok(bits) = kind.parse(self.context.text(operand.range))
            {
                found.push(Respelling {
                    form: Form::FloatLiteral,
                    range: operand.range,
                    release: Release::ROUNDED_DECIMALS,
                    what: "decimals that need rounding".into(),
                    is_rejected: false,
                    edits: vec![Edit::replace(operand.range, kind.hexadecimal(bits))],
                    loss: None,
                });
            }
        });
        found
    }

    pub(super) fn splat(&self, node: Node) -> Option<Spelling> {
        let (ty, lane) = (self.type_at(node.range())?, node.first::<flat::Operand>()?.text());
        let text = match ty.lanes().filter(|_| node.child(SyntaxKind::RightParen).is_some())? {
            (count @ ..=MAX_LANES, false) => format!("<{}>", (0..count).map(|_| lane).format(", ")),
            _ => {
                let first = format!("insertelement ({ty} poison, {lane}, i64 0)");
                let mask = ty.with_scalar(Type::Integer(32));
                format!("shufflevector ({ty} {first}, {ty} poison, {mask} zeroinitializer)")
            }
        };
        Spelling::exact([Edit::replace(node.range(), text)])
    }
}
