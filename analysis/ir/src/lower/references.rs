//! The module-level names that an item defines and uses.

use syntax::flat::{Node, Tree};
use syntax::{SyntaxKind, TextRange, literal};

use super::exactly;
use crate::{Key, Namespace, Reference};

pub fn definition(tree: &Tree) -> Option<Reference> {
    let entity = tree.entity()?;
    // A function whose header broke before its name still defines that name.
    let skipped = || entity.child(SyntaxKind::Error)?.child(SyntaxKind::Global);
    let Some(token) = entity.name().or_else(skipped) else {
        let range = TextRange::empty(entity.range().start());
        return (entity.kind() == SyntaxKind::Variable)
            .then(|| Reference { key: Key::unnamed_global(), range });
    };
    let namespace = match token.kind() {
        SyntaxKind::Local => Namespace::Type,
        SyntaxKind::MetadataName => Namespace::Metadata,
        kind => namespace(kind)?,
    };
    Some(reference(namespace, token))
}

/// In the order of the text, with those in text that recovery skipped.
pub fn references(tree: &Tree, definition: Option<Reference>) -> Box<[Reference]> {
    let references = tree.root().descendants().filter_map(|node| match node.kind() {
        SyntaxKind::NamedType => Some(reference(Namespace::Type, node)),
        SyntaxKind::Comdat if node.child(SyntaxKind::LeftParen).is_none() => {
            implied_comdat(tree, node)
        }
        kind => Some(reference(namespace(kind)?, node)),
    });
    exactly(references.filter(|&reference| Some(reference) != definition))
}

/// A bare `comdat` names the comdat that is called as its global is.
fn implied_comdat(tree: &Tree, node: Node) -> Option<Reference> {
    let literal::Spelling::Text(name) = literal::name(tree.entity()?.name()?.text()) else {
        return None;
    };
    Some(Reference { key: Key::named(Namespace::Comdat, &name), range: node.range() })
}

fn namespace(token: SyntaxKind) -> Option<Namespace> {
    match token {
        SyntaxKind::Global => Some(Namespace::Global),
        SyntaxKind::MetadataId => Some(Namespace::Metadata),
        SyntaxKind::GroupId => Some(Namespace::AttributeGroup),
        SyntaxKind::ComdatName => Some(Namespace::Comdat),
        SyntaxKind::SummaryId => Some(Namespace::Summary),
        _ => None,
    }
}

fn reference(namespace: Namespace, node: Node) -> Reference {
    Reference { key: Key::of_token(namespace, node.text()), range: node.range() }
}
