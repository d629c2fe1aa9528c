//! The rowan tree, for work that needs comments, spaces or parents.

use rowan::{GreenNodeBuilder, Language};

use crate::{Node, SyntaxKind, TextRange, TextSize, Tree, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ir {}

pub type SyntaxNode = rowan::SyntaxNode<Ir>;

impl Language for Ir {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

impl Tree<'_> {
    /// The same nodes, with the trivia between them. Its text is the item's.
    pub fn syntax(&self) -> SyntaxNode {
        let mut builder = GreenNodeBuilder::new();
        add(&mut builder, self.root());
        SyntaxNode::new_root(builder.finish())
    }
}

fn add(builder: &mut GreenNodeBuilder, node: Node) {
    let kind = Ir::kind_to_raw(node.kind());
    if node.kind().is_token() {
        return builder.token(kind, node.text());
    }
    let add_trivia = |builder: &mut GreenNodeBuilder, start: TextSize, end: TextSize| {
        let gap = &node.tree.text[TextRange::new(start, end)];
        tokens(gap).for_each(|token| builder.token(Ir::kind_to_raw(token.kind), &gap[token.range]));
    };
    builder.start_node(kind);
    let mut reached = node.range().start();
    for child in node.children() {
        add_trivia(builder, reached, child.range().start());
        add(builder, child);
        reached = child.range().end();
    }
    add_trivia(builder, reached, node.range().end());
    builder.finish_node();
}
