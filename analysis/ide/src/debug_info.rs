//! The debug info behind a token or a value.

pub use analyses::source::{DebugNode, SourceFile, SourceLocation, attached};
use document::{Context, Module};
use ir::{Key, Namespace};
use itertools::Itertools;
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize, TokenExt};

/// The debug info behind the token at `offset`, with that token's range.
pub fn at(context: &Context, offset: TextSize) -> Option<(TextRange, DebugNode)> {
    let token = context.item.syntax().token_at_cursor(offset - context.item.start)?;
    Some((token.text_range() + context.item.start, behind(context.module, &token)?))
}

/// The debug info behind `!dbg`, a debug record's name, a node's class or a node's number.
pub(crate) fn behind(module: &Module, token: &SyntaxToken) -> Option<DebugNode> {
    let resolve = |node: SyntaxNode| match ast::SpecializedNode::cast(node.clone()) {
        Some(inline) => DebugNode::new(&inline),
        None => DebugNode::of(module, metadata_key(&node.to_string())),
    };
    let parent = token.parent()?;
    let node = match (parent.kind(), token.kind()) {
        (_, SyntaxKind::MetadataId) => DebugNode::of(module, metadata_key(token.text()))?,
        (SyntaxKind::SpecializedNode, SyntaxKind::MetadataName) => resolve(parent)?,
        (SyntaxKind::Attachment, SyntaxKind::MetadataName) => {
            resolve(token.parent_as::<ast::Attachment>()?.value()?.syntax().clone())?
        }
        (_, SyntaxKind::RecordName) => {
            let named = parent.children().filter(|it| it.kind() == SyntaxKind::MetadataReference);
            named.filter_map(resolve).find(|node| node.text("name").is_some())?
        }
        _ => return None,
    };
    Some(node.follow(module, "var").unwrap_or(node))
}

/// The source variables that debug records say the value of this name holds or points to.
pub(crate) fn variables(context: &Context, name: Key) -> Vec<DebugNode> {
    let describes = |record: &ast::DebugRecord| {
        let location = record.syntax().first_child();
        location.into_iter().flat_map(|location| location.descendant_tokens()).any(|token| {
            token.parent_kind() == SyntaxKind::LocalReference
                && Key::of_token(Namespace::Local, token.text()) == name
        })
    };
    let variable = |record: ast::DebugRecord| {
        Some(metadata_key(&record.syntax().child(SyntaxKind::MetadataReference)?.to_string()))
    };
    let blocks =
        context.item.syntax().first::<ast::Function>().into_iter().flat_map(|it| it.blocks());
    let records = blocks.flat_map(|block| block.syntax().all()).filter(describes);
    let keys = records.filter_map(variable).unique();
    keys.filter_map(|key| DebugNode::of(context.module, key)).collect()
}

fn metadata_key(name: &str) -> Key {
    Key::of_token(Namespace::Metadata, name)
}
