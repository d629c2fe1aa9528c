//! The parser's buffer: nodes and tokens in one array, in the order of the text.
//!
//! It is cheap to build and to walk, but has neither comments nor parents. Passes over a whole text
//! read it, such as lowering and formatting. Code that edits text or starts from a cursor uses
//! [`Tree::syntax`] and [`crate::ast`].

mod views;

pub use views::*;

use crate::{OldForm, Problem, SyntaxKind, TextRange};

/// A parsed item. Ranges count from the start of its text.
pub struct Tree<'a> {
    pub(crate) text: &'a str,
    pub(crate) elements: Vec<Element>,
    pub problems: Vec<Problem>,
    /// The syntax of earlier releases, in no particular order.
    pub old_forms: Vec<(OldForm, TextRange)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Element {
    pub kind: SyntaxKind,
    /// The parser gave up inside this node.
    pub is_broken: bool,
    /// How many of the following elements lie inside this one.
    pub descendants: u32,
    pub range: TextRange,
}

/// A node or a token. A [`crate::SyntaxNode`] also knows its parent and the trivia around it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) tree: &'a Tree<'a>,
    pub(crate) index: usize,
}

impl Tree<'_> {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// The item's function, global or other entity.
    pub fn entity(&self) -> Option<Node<'_>> {
        self.root().children().find(|child| child.kind().is_entity())
    }
}

impl<'a> Node<'a> {
    fn element(self) -> &'a Element {
        &self.tree.elements[self.index]
    }

    pub fn kind(self) -> SyntaxKind {
        self.element().kind
    }

    /// The range from the node's first token to its last.
    pub fn range(self) -> TextRange {
        self.element().range
    }

    pub fn text(self) -> &'a str {
        &self.tree.text[self.range()]
    }

    /// Whether a syntax error cut the node short.
    pub fn is_broken(self) -> bool {
        self.element().is_broken
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let (mut index, last) = (self.index + 1, self.index + self.element().descendants as usize);
        std::iter::from_fn(move || {
            let child = (index <= last).then_some(Node { index, ..self })?;
            index += child.element().descendants as usize + 1;
            Some(child)
        })
    }

    /// Everything inside, each node before its children.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        let first = self.index + 1;
        (first..first + self.element().descendants as usize)
            .map(move |index| Node { index, ..self })
    }

    pub fn children_of(self, kind: SyntaxKind) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub fn child(self, kind: SyntaxKind) -> Option<Node<'a>> {
        self.children_of(kind).next()
    }

    /// Whether `word` is one of the node's own tokens.
    pub fn has_word(self, word: &str) -> bool {
        self.children().any(|child| child.kind().is_word() && child.text() == word)
    }
}
