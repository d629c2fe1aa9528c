//! Syntax trees to the lowered form. An item is lowered knowing only its module's [`Environment`].

mod arguments;
mod attributes;
mod body;
mod details;
mod entities;
mod environment;
mod hidden_uses;
mod literals;
mod metadata;
mod operands;
mod operations;
mod references;
mod symbols;
mod types;

use std::cell::Cell;

pub use arguments::{denormals, memory};
pub use entities::entity;
pub use environment::Environment;
pub use hidden_uses::hidden_uses;
pub use references::{definition, references};
use syntax::flat::Node;
use syntax::{SyntaxKind, literal};

use crate::{Body, Unsupported};

/// What a node's meaning depends on.
#[derive(Clone, Copy)]
struct Scope<'a> {
    environment: &'a Environment,
    /// The body around the node. Its names are declared, but its instructions may not be there yet.
    body: Option<&'a Body>,
    /// The item dates from before LLVM 3.7, so a call that could be read either way is read the old way.
    is_old: bool,
    /// The first thing in the item that lowering has left out.
    unsupported: &'a Cell<Option<Unsupported>>,
}

impl<'a> Scope<'a> {
    fn new(environment: &'a Environment, unsupported: &'a Cell<Option<Unsupported>>) -> Self {
        Self { environment, body: None, is_old: false, unsupported }
    }

    fn mark_unsupported(self, reason: Unsupported) {
        self.unsupported.update(|first| first.or(Some(reason)));
    }

    /// Gives `value` back, and marks the item if there is none.
    fn require<T>(self, value: Option<T>, reason: Unsupported) -> Option<T> {
        if value.is_none() {
            self.mark_unsupported(reason);
        }
        value
    }
}

/// Collects into an allocation of just the right size. Most lists here are short and of unknown
/// length. To shrink a `Vec` is not enough, since the allocator keeps up to half of a block spare.
fn exactly<T>(mut values: impl Iterator<Item = T>) -> Box<[T]> {
    let Some(first) = values.next() else { return Box::default() };
    let Some(second) = values.next() else { return Box::new([first]) };
    let mut rest = smallvec::SmallVec::<[T; 14]>::new();
    values.for_each(|value| rest.push(value));
    let mut all = Vec::with_capacity(2 + rest.len());
    all.extend([first, second]);
    all.extend(rest);
    all.into()
}

/// The bytes of each of a node's own strings.
fn strings(owner: Node<'_>) -> impl Iterator<Item = Box<[u8]>> {
    let tokens = owner.children_of(SyntaxKind::Quoted);
    tokens.map(|token| literal::unescape(literal::unquote(token.text())).into())
}

/// The text of each of a node's own tokens of one kind.
fn words(owner: Node<'_>, kind: SyntaxKind) -> impl Iterator<Item = &str> {
    owner.children_of(kind).map(Node::text)
}

/// The alignment of an instruction or a variable. Of several, LLVM keeps the last.
fn alignment(owner: Node) -> Option<u64> {
    owner.children_of(SyntaxKind::Alignment).last()?.number()
}
