//! Fields of metadata nodes, which the lowered form does not keep.

use syntax::flat::Node;
use syntax::{SyntaxKind, literal};

use crate::Item;

/// Whether `node` is a `!DILocation(…)` or one of its kin, and not a tuple.
pub fn is_specialized(node: &Item) -> bool {
    let head = syntax::parse_head(node.text());
    head.entity().is_some_and(|entity| entity.child(SyntaxKind::SpecializedNode).is_some())
}

/// The name of the function that `node` describes, if it is a `DISubprogram`.
pub fn subprogram_name(node: &Item) -> Option<String> {
    let tree = node.parse();
    let fields = tree.entity()?.child(SyntaxKind::SpecializedNode)?;
    if fields.child(SyntaxKind::MetadataName)?.text() != "!DISubprogram" {
        return None;
    }
    let field = |label: &str| {
        let is_wanted = |field: &Node| field.children().next().is_some_and(|it| it.text() == label);
        string(fields.children_of(SyntaxKind::Field).find(is_wanted)?)
    };
    field("name:").or_else(|| field("linkageName:")).or_else(|| node.name().map(String::from))
}

fn string(owner: Node) -> Option<String> {
    Some(literal::string(owner.child(SyntaxKind::Quoted)?.text()))
}
