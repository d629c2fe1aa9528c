//! Type-based alias nodes whose parent is `null`. Today every type has a root above it.

use document::{Context, Edit, Module};
use ir::{AttachmentKind, Key};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::{Literal, MetadataString, MetadataTuple};

use crate::Step;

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
            .and_then(|_| root(context))
            .into_iter()
            .collect()
    })
}

fn root(context: &Context) -> Option<Edit> {
    let tree = context.item.item().parse();
    let mut elements =
        tree.entity()?.child(MetadataTuple)?.children().filter(|child| !child.kind().is_token());
    let (name, parent) = (elements.next()?, elements.next()?);
    // Each such type was the root of a tree of its own, and stays in one.
    (name.kind() == MetadataString && parent.kind() == Literal)
        .then(|| Edit::replace(parent.range(), format!("!{{{}}}", name.text())))
}
