//! Attributes and calling conventions.

use syntax::flat::{self, Node};
use syntax::{SyntaxKind, language};

use super::{Scope, exactly, strings};
use crate::{
    Argument, Attribute, AttributeKind, CallingConvention, Key, Namespace, TextAttribute,
    Unsupported,
};

impl Scope<'_> {
    pub(super) fn attributes(self, owner: Node) -> Box<[Attribute]> {
        exactly(owner.all().filter_map(|node| self.attribute(node)))
    }

    /// The attributes before the result type of a function or a call, and those after it.
    pub(super) fn attributes_around_type(
        self,
        owner: Node,
    ) -> (Box<[Attribute]>, Box<[Attribute]>) {
        let split =
            owner.first::<flat::Type>().map_or(owner.range().end(), |ty| ty.range().start());
        let side = |is_before: bool| {
            let nodes = owner
                .all::<flat::Attribute>()
                .filter(|node| (node.range().start() < split) == is_before);
            exactly(nodes.filter_map(|node| self.attribute(node)))
        };
        (side(true), side(false))
    }

    fn attribute(self, node: flat::Attribute) -> Option<Attribute> {
        let first = node.children().next()?;
        let kind = match first.kind() {
            SyntaxKind::GroupId => {
                AttributeKind::Group(Key::of_token(Namespace::AttributeGroup, first.text()))
            }
            SyntaxKind::Quoted => {
                let mut strings = strings(*node).map(|bytes| self.utf8(bytes));
                let (key, value) = (strings.next()?, strings.next().unwrap_or_default());
                AttributeKind::Text(TextAttribute { key, value }.into())
            }
            _ => {
                let info = language::attribute(first.text())?;
                let argument =
                    self.require(self.argument(*node, info), Unsupported::AttributeArgument);
                AttributeKind::Keyword(info.name, argument.unwrap_or(Argument::Unsupported))
            }
        };
        Some(Attribute { range: node.range(), kind })
    }

    pub(super) fn utf8(self, bytes: Box<[u8]>) -> Box<str> {
        String::from_utf8(bytes.into()).map(Box::from).unwrap_or_else(|error| {
            self.mark_unsupported(Unsupported::Encoding);
            String::from_utf8_lossy(error.as_bytes()).into()
        })
    }

    pub(super) fn convention(self, owner: Node) -> CallingConvention {
        let named = |node: Node| {
            let word = node.child(SyntaxKind::Convention)?.text();
            let convention = CallingConvention::named(word, node.number());
            self.require(convention, Unsupported::CallingConvention)
        };
        owner.child(SyntaxKind::CallingConvention).and_then(named).unwrap_or(CallingConvention::C)
    }
}
