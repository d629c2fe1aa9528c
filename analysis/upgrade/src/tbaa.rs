//! Type-based alias nodes whose parent is `null`. Today every type has a root above it.

use document::{Context, Edit, Module};
use ir::{AttachmentKind, Key};
use rustc_hash::FxHashSet;
use syntax::NodeExt;
use syntax::SyntaxKind::{Literal, MetadataString, MetadataTuple};
use syntax::ast::{self, AstNode};

use crate::step::Step;

pub(super) fn add_roots(module: &Module) -> Step {
    let mut pending: Vec<Key> = Vec::new();
    for item in module.items() {
        let attachments = item
            .body()
            .into_iter()
            .flat_map(|body| body.instructions.iter())
            .flat_map(|it| &it.attachments);
        pending.extend(
            attachments
                .filter(|attachment| attachment.is(AttachmentKind::Tbaa))
                .filter_map(|attachment| attachment.node()),
        );
    }
    let mut reached = FxHashSet::default();
    while let Some(key) = pending.pop() {
        if let Some(node) = module.lookup(key).filter(|_| reached.insert(key)) {
            pending.extend(node.references.iter().map(|reference| reference.key));
        }
    }
    Step::of(module, |context| {
        context
            .item
            .key()
            .filter(|key| reached.contains(key))
            .and_then(|_| add_root(context))
            .into_iter()
            .collect()
    })
}

/// Gives a type whose parent is `null` a root of its own name. Each such type was the root of a tree
/// of its own, and stays in one.
fn add_root(context: &Context) -> Option<Edit> {
    let entity: ast::Entity = context.item.syntax().first()?;
    let mut elements = entity.syntax().child(MetadataTuple)?.children();
    let (name, parent) = (elements.next()?, elements.next()?);
    (name.kind() == MetadataString && parent.kind() == Literal)
        .then(|| Edit::replace(parent.text_range(), format!("!{{{name}}}")))
}
