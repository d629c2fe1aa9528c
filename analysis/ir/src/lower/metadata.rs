//! Metadata operands and attachments.

use syntax::flat::{self, Node, View};
use syntax::{SyntaxKind, TextRange};

use super::{Scope, exactly, strings};
use crate::metadata::AttachedValue;
use crate::{Attachment, AttachmentKind, Key, Metadata, Namespace, Operand, Term, Type};

impl Scope<'_> {
    pub(super) fn metadata(self, node: Node) -> Metadata {
        match node.kind() {
            SyntaxKind::MetadataReference => {
                Metadata::Node(Key::of_token(Namespace::Metadata, node.text()))
            }
            SyntaxKind::MetadataString => {
                Metadata::String(strings(node).next().unwrap_or_default().into())
            }
            SyntaxKind::MetadataTuple => {
                Metadata::Tuple(node.children().filter_map(|it| self.tuple_element(it)).collect())
            }
            SyntaxKind::SpecializedNode => Metadata::DebugInfo(self.wrapped(node).into()),
            _ => Metadata::Null,
        }
    }

    fn tuple_element(self, node: Node) -> Option<Operand> {
        if let Some(operand) = flat::Operand::cast(node) {
            return Some(self.operand(operand));
        }
        node.kind().is_value().then(|| Operand {
            ty: Type::Metadata,
            type_range: TextRange::default(),
            range: node.range(),
            term: Term::Metadata(self.metadata(node)),
        })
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

    pub(super) fn attachments(self, owner: Node) -> Box<[Attachment]> {
        exactly(owner.all().filter_map(|node| self.attachment(node)))
    }

    fn attachment(self, node: flat::Attachment) -> Option<Attachment> {
        let name = node.child(SyntaxKind::MetadataName)?;
        let kind = AttachmentKind::named(node.key()).or_else(|| {
            AttachmentKind::named(str::from_utf8(&syntax::literal::unescape(node.key())).ok()?)
        });
        let value =
            match node.first::<flat::Value>().map_or(Metadata::Null, |it| self.metadata(*it)) {
                Metadata::Node(key) => AttachedValue::Node(key),
                inline => AttachedValue::Inline(inline.into()),
            };
        Some(Attachment { kind, range: node.range(), name_length: name.range().len(), value })
    }
}
