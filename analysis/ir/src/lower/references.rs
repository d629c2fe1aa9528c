//! The module-level names that an item defines and uses.

use syntax::flat::{Node, Tree};
use syntax::{SyntaxKind, TextRange};

use super::{exactly, symbols};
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
    Some(reference(Namespace::of_token(token.kind())?, token))
}

/// The names that an item uses, in the order of the text, with those in text that recovery skipped.
pub fn references(tree: &Tree, definition: Option<Reference>) -> Box<[Reference]> {
    use SyntaxKind::*;
    // In a use, a `Local` names a value or a block, and a `MetadataName` a kind of node.
    let names = tree.nodes().filter(|node| {
        matches!(
            node.kind(),
            Global | ComdatName | GroupId | SummaryId | MetadataId | NamedType | Comdat
        )
    });
    let references = names.filter_map(|node| match node.kind() {
        NamedType => Some(reference(Namespace::Type, node)),
        Comdat if node.child(LeftParen).is_none() => {
            Some(Reference { key: symbols::comdat(tree.entity()?, node)?, range: node.range() })
        }
        kind => Some(reference(Namespace::of_token(kind)?, node)),
    });
    exactly(references.filter(|&reference| Some(reference) != definition))
}

fn reference(namespace: Namespace, node: Node) -> Reference {
    Reference { key: Key::of_token(namespace, node.text()), range: node.range() }
}
