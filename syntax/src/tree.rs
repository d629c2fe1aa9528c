//! The rowan tree, which holds every byte of an item and knows each node's parent.
//!
//! A node starts and ends with code: the trivia around it belongs to an ancestor.

use std::iter::successors;

use rowan::{GreenNode, GreenNodeBuilder, Language};

use crate::ast::AstNode;
use crate::{SyntaxKind, TextRange, TextSize, flat, tokens};

/// The language of LLVM IR, for rowan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ir {}

pub type SyntaxNode = rowan::SyntaxNode<Ir>;
pub type SyntaxToken = rowan::SyntaxToken<Ir>;
pub type SyntaxElement = rowan::SyntaxElement<Ir>;

/// The bit of a raw kind that marks a node which a syntax error cut short.
const BROKEN: u16 = 1 << 15;

impl Language for Ir {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0 & !BROKEN)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

impl flat::Tree<'_> {
    /// Builds the rowan tree: the same nodes, with the trivia between them.
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green())
    }

    /// Builds the form of the rowan tree that threads can share.
    pub fn green(&self) -> GreenNode {
        let mut builder = GreenNodeBuilder::new();
        add(&mut builder, self.root());
        builder.finish()
    }
}

fn add(builder: &mut GreenNodeBuilder, node: flat::Node) {
    let kind = Ir::kind_to_raw(node.kind());
    if node.kind().is_token() {
        return builder.token(kind, node.text());
    }
    let add_trivia = |builder: &mut GreenNodeBuilder, start: TextSize, end: TextSize| {
        let gap = &node.tree.text[TextRange::new(start, end)];
        tokens(gap).for_each(|token| builder.token(Ir::kind_to_raw(token.kind), &gap[token.range]));
    };
    builder.start_node(if node.is_broken() { rowan::SyntaxKind(kind.0 | BROKEN) } else { kind });
    let mut reached = node.range().start();
    for child in node.children() {
        add_trivia(builder, reached, child.range().start());
        add(builder, child);
        reached = child.range().end();
    }
    add_trivia(builder, reached, node.range().end());
    builder.finish_node();
}

/// Queries on a [`SyntaxNode`].
///
/// Those that take an offset or a range use binary search. rowan's own `token_at_offset` visits
/// every sibling on its way down, which is too slow in a block of thousands of instructions.
pub trait NodeExt {
    /// Whether a syntax error cut the node short.
    fn is_broken(&self) -> bool;

    /// The first child node of `kind`.
    fn child(&self, kind: SyntaxKind) -> Option<SyntaxNode>;

    /// The first child that is an `N`.
    fn first<N: AstNode<Language = Ir>>(&self) -> Option<N>;

    /// The children that are an `N`.
    fn all<N: AstNode<Language = Ir>>(&self) -> rowan::ast::AstChildren<N>;

    /// The first of the node's own tokens of `kind`.
    fn token(&self, kind: SyntaxKind) -> Option<SyntaxToken>;

    /// The node's own tokens of `kind`, without those of its children.
    fn tokens(&self, kind: SyntaxKind) -> impl Iterator<Item = SyntaxToken> + use<Self>;

    /// Every token inside the node, trivia included, in the order of the text.
    fn descendant_tokens(&self) -> impl Iterator<Item = SyntaxToken> + use<Self>;

    /// The token that gives an entity, parameter, block or instruction its name.
    fn name(&self) -> Option<SyntaxToken>;

    /// The token, perhaps trivia, that holds the byte at `offset`.
    fn token_at(&self, offset: TextSize) -> Option<SyntaxToken>;

    /// The tokens, perhaps trivia, on the two sides of `offset`. Inside a token, both are that one.
    fn tokens_touching(&self, offset: TextSize) -> impl Iterator<Item = SyntaxToken> + use<Self>;

    /// The token of code that a cursor at `offset` means. Between two, that is the later one,
    /// unless only the earlier is more than punctuation.
    fn token_at_cursor(&self, offset: TextSize) -> Option<SyntaxToken>;

    /// The last token of code that starts before `offset`.
    fn code_before(&self, offset: TextSize) -> Option<SyntaxToken>;

    /// The first token of code that ends after `offset`.
    fn code_after(&self, offset: TextSize) -> Option<SyntaxToken>;

    /// The tokens, trivia included, that have a byte in `range`.
    fn tokens_in(&self, range: TextRange) -> impl Iterator<Item = SyntaxToken> + use<Self>;

    /// The innermost `N` that holds all of `range`.
    fn covering<N: AstNode<Language = Ir>>(&self, range: TextRange) -> Option<N>;
}

impl NodeExt for SyntaxNode {
    fn is_broken(&self) -> bool {
        self.green().kind().0 & BROKEN != 0
    }

    fn child(&self, kind: SyntaxKind) -> Option<SyntaxNode> {
        self.children().find(|child| child.kind() == kind)
    }

    fn first<N: AstNode<Language = Ir>>(&self) -> Option<N> {
        rowan::ast::support::child(self)
    }

    fn all<N: AstNode<Language = Ir>>(&self) -> rowan::ast::AstChildren<N> {
        rowan::ast::support::children(self)
    }

    fn token(&self, kind: SyntaxKind) -> Option<SyntaxToken> {
        self.tokens(kind).next()
    }

    fn tokens(&self, kind: SyntaxKind) -> impl Iterator<Item = SyntaxToken> + use<> {
        let tokens = self.children_with_tokens().filter_map(SyntaxElement::into_token);
        tokens.filter(move |token| token.kind() == kind)
    }

    fn descendant_tokens(&self) -> impl Iterator<Item = SyntaxToken> + use<> {
        self.descendants_with_tokens().filter_map(SyntaxElement::into_token)
    }

    fn name(&self) -> Option<SyntaxToken> {
        self.child(SyntaxKind::Name)?.first_token()
    }

    fn token_at(&self, offset: TextSize) -> Option<SyntaxToken> {
        let byte = self.text_range().contains(offset).then(|| TextRange::at(offset, 1.into()))?;
        self.covering_element(byte).into_token()
    }

    fn tokens_touching(&self, offset: TextSize) -> impl Iterator<Item = SyntaxToken> + use<> {
        let before = offset.checked_sub(1.into()).and_then(|byte| self.token_at(byte));
        before.into_iter().chain(self.token_at(offset))
    }

    fn token_at_cursor(&self, offset: TextSize) -> Option<SyntaxToken> {
        let touching = self.tokens_touching(offset).filter(TokenExt::is_code);
        touching.max_by_key(|token| token.kind().symbol().is_none())
    }

    fn code_before(&self, offset: TextSize) -> Option<SyntaxToken> {
        let last = self.token_at(offset.checked_sub(1.into())?);
        successors(last, SyntaxToken::prev_token).find(TokenExt::is_code)
    }

    fn code_after(&self, offset: TextSize) -> Option<SyntaxToken> {
        successors(self.token_at(offset), SyntaxToken::next_token).find(TokenExt::is_code)
    }

    fn tokens_in(&self, range: TextRange) -> impl Iterator<Item = SyntaxToken> + use<> {
        let range = range.intersect(self.text_range()).filter(|range| !range.is_empty());
        let first = range.and_then(|range| self.token_at(range.start()));
        let end = range.unwrap_or_default().end();
        successors(first, SyntaxToken::next_token)
            .take_while(move |token| token.text_range().start() < end)
    }

    fn covering<N: AstNode<Language = Ir>>(&self, range: TextRange) -> Option<N> {
        let is_inside = self.text_range().contains_range(range);
        is_inside.then(|| self.covering_element(range))?.ancestors().find_map(N::cast)
    }
}

/// Queries on a [`SyntaxToken`].
pub trait TokenExt {
    /// Whether the token is neither a space nor a comment.
    fn is_code(&self) -> bool;

    /// The nearest token of code before this one.
    fn previous_code(&self) -> Option<SyntaxToken>;

    /// The nearest token of code after this one.
    fn next_code(&self) -> Option<SyntaxToken>;

    /// The token's parent, if that is an `N`.
    fn parent_as<N: AstNode<Language = Ir>>(&self) -> Option<N>;

    /// The kind of the token's parent.
    fn parent_kind(&self) -> SyntaxKind;
}

impl TokenExt for SyntaxToken {
    fn is_code(&self) -> bool {
        !self.kind().is_trivia()
    }

    fn previous_code(&self) -> Option<SyntaxToken> {
        successors(self.prev_token(), Self::prev_token).find(Self::is_code)
    }

    fn next_code(&self) -> Option<SyntaxToken> {
        successors(self.next_token(), Self::next_token).find(Self::is_code)
    }

    fn parent_as<N: AstNode<Language = Ir>>(&self) -> Option<N> {
        N::cast(self.parent()?)
    }

    fn parent_kind(&self) -> SyntaxKind {
        self.parent().expect("every token is inside an item").kind()
    }
}
