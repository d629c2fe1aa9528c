//! Attributes, calling conventions and attachments.

use syntax::flat::{self, Node};
use syntax::{SyntaxKind, language, literal};

use super::{Scope, exactly};
use crate::{Argument, Attachment, Attribute, AttributeKind, Key, Namespace};

impl Scope<'_> {
    pub(super) fn attributes(self, owner: Node) -> Box<[Attribute]> {
        exactly(owner.all().filter_map(|node| self.attribute(node)))
    }

    /// Those before the result type of a function or a call, and those after it.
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
                let mut strings =
                    node.children_of(SyntaxKind::Quoted).map(|token| literal::string(token.text()));
                AttributeKind::Text(
                    strings.next()?.into(),
                    strings.next().unwrap_or_default().into(),
                )
            }
            _ => {
                AttributeKind::Keyword(language::attribute(first.text())?.name, self.argument(node))
            }
        };
        Some(Attribute { range: node.range(), kind })
    }

    fn argument(self, node: flat::Attribute) -> Argument {
        let mut parts = node.children().skip(1).filter(|child| child.kind().symbol().is_none());
        match (parts.next().map(Node::kind), parts.next()) {
            (None, _) => Argument::None,
            (Some(SyntaxKind::Integer), None) if let Some(number) = node.number() => {
                Argument::Integer(number)
            }
            (Some(kind), None) if kind.is_type() => Argument::Type(self.ty(node.first())),
            _ => Argument::Other(parenthesized(node).into()),
        }
    }
}

fn parenthesized(node: flat::Attribute) -> String {
    let mut inside = String::new();
    for token in node.children().map(Node::text).skip_while(|&token| token != "(").skip(1) {
        let is_attached =
            matches!(token, "," | ":" | ")") || inside.is_empty() || inside.ends_with('(');
        inside.extend([if is_attached { "" } else { " " }, token]);
    }
    inside.strip_suffix(')').unwrap_or(&inside).into()
}

pub(super) fn convention(owner: Node) -> Box<str> {
    match owner.child(SyntaxKind::CallingConvention) {
        Some(node) => node.children().map(Node::text).collect::<String>().into(),
        None => "ccc".into(),
    }
}

pub(super) fn attachments(owner: Node) -> Box<[Attachment]> {
    let attachment = |node: flat::Attachment| {
        let reference = node.child(SyntaxKind::MetadataReference);
        let key = reference.map(|reference| Key::of_token(Namespace::Metadata, reference.text()));
        Some(Attachment {
            kind: node.child(SyntaxKind::MetadataName)?.range(),
            range: node.range(),
            node: key,
        })
    };
    exactly(owner.all().filter_map(attachment))
}
