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
    element: &'a Element,
}

impl Tree<'_> {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, element: &self.elements[0] }
    }

    /// Every node and token, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.elements.iter().map(|element| Node { tree: self, element })
    }

    /// The item's function, global or other entity.
    pub fn entity(&self) -> Option<Node<'_>> {
        self.root().children().find(|child| child.kind().is_entity())
    }
}

impl<'a> Node<'a> {
    /// The elements after the node's own.
    #[inline]
    fn following(self) -> &'a [Element] {
        let index = self.tree.elements.element_offset(self.element);
        index.map_or(&[], |index| &self.tree.elements[index + 1..])
    }

    #[inline]
    fn inside(self) -> &'a [Element] {
        &self.following()[..self.element.descendants as usize]
    }

    /// Whether the node is the last token of its tree.
    pub(crate) fn is_last(self) -> bool {
        self.following().is_empty()
    }

    pub fn kind(self) -> SyntaxKind {
        self.element.kind
    }

    /// The range from the node's first token to its last.
    pub fn range(self) -> TextRange {
        self.element.range
    }

    #[inline]
    pub fn text(self) -> &'a str {
        &self.tree.text[self.range()]
    }

    /// Whether a syntax error cut the node short.
    pub fn is_broken(self) -> bool {
        self.element.is_broken
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let (inside, mut index) = (self.inside(), 0);
        std::iter::from_fn(move || {
            let element = inside.get(index)?;
            index += element.descendants as usize + 1;
            Some(Node { element, ..self })
        })
    }

    /// Everything inside, each node before its children.
    #[inline]
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.inside().iter().map(move |element| Node { element, ..self })
    }

    #[inline]
    pub fn children_of(self, kind: SyntaxKind) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children().filter(move |child| child.kind() == kind)
    }

    #[inline]
    pub fn child(self, kind: SyntaxKind) -> Option<Node<'a>> {
        self.children_of(kind).next()
    }

    /// Whether `word` is one of the node's own tokens.
    pub fn has_word(self, word: &str) -> bool {
        self.children().any(|child| child.kind().is_word() && child.text() == word)
    }
}
