//! The red-black tree of `std::map` and `std::set`.
//!
//! A node holds its colour, its parent and its two children. The header is a red node that stands
//! for the end: its parent is the root, and its children are the first node and the last. It is
//! also the root's parent.

use super::builtin::Table;
use super::{Effect, Library};
use crate::fault::{Fallible, FaultKind};
use crate::memory::Memory;
use crate::value::Pointer;

pub(crate) const FUNCTIONS: Table = &[
    (
        "_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base \
         _ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base",
        "p:p",
        |it| with_tree(it, |tree, [node]| tree.step(node, Link::Right)),
    ),
    (
        "_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base \
         _ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base",
        "p:p",
        |it| with_tree(it, |tree, [node]| tree.step(node, Link::Left)),
    ),
    ("_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_", "v:bppp", |it| {
        let side = if it.unsigned(0) == 0 { Link::Right } else { Link::Left };
        with_tree(it, |tree, [node, parent, header]| tree.insert(node, parent, side, header))
    }),
    ("_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_", "p:pp", |it| {
        with_tree(it, |tree, [node, header]| tree.erase(node, header).map(|()| node))
    }),
];

/// More links than any operation reads in a balanced tree. It ends the walk of a cycle.
const MAX_READS: u32 = 1 << 12;

/// Each link has the number of its word in a node.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    Parent = 1,
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq)]
enum Colour {
    Red,
    Black,
}

struct Tree<'a> {
    memory: &'a mut Memory,
    reads: u32,
}

/// Runs an operation on the last `N` arguments.
fn with_tree<const N: usize, T: Into<Effect>>(
    library: &mut Library,
    operation: impl FnOnce(&mut Tree, [Pointer; N]) -> Fallible<T>,
) -> Fallible<Effect> {
    let nodes = std::array::from_fn(|index| library.pointer(library.arguments.len() - N + index));
    operation(&mut Tree { memory: library.memory, reads: 0 }, nodes).map(T::into)
}

impl Link {
    fn opposite(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

impl Tree<'_> {
    /// The next node in order toward one side. Past either end lies the header.
    fn step(&mut self, mut node: Pointer, side: Link) -> Fallible<Pointer> {
        if self.is_header(node)? {
            return self.get(node, side.opposite());
        }
        let child = self.get(node, side)?;
        if !child.is_null() {
            return self.outermost(child, side.opposite());
        }
        loop {
            let parent = self.get(node, Link::Parent)?;
            if self.is_header(parent)? || self.side_of(node, parent)? != side {
                return Ok(parent);
            }
            node = parent;
        }
    }

    fn insert(
        &mut self,
        node: Pointer,
        parent: Pointer,
        side: Link,
        header: Pointer,
    ) -> Fallible<()> {
        self.set(node, Link::Left, Pointer::NULL)?;
        self.set(node, Link::Right, Pointer::NULL)?;
        self.paint(node, Colour::Red)?;
        if parent.address == header.address {
            self.set(node, Link::Parent, header)?;
            for link in [Link::Parent, Link::Left, Link::Right] {
                self.set(header, link, node)?;
            }
        } else {
            self.attach(parent, side, node)?;
            if self.get(header, side)?.address == parent.address {
                self.set(header, side, node)?;
            }
        }
        self.separate_reds(node, header)
    }

    /// Repairs a tree in which a red node may have a red parent.
    fn separate_reds(&mut self, mut node: Pointer, header: Pointer) -> Fallible<()> {
        loop {
            let mut parent = self.get(node, Link::Parent)?;
            if parent.address == header.address {
                return self.paint(node, Colour::Black);
            } else if self.colour(parent)? == Colour::Black {
                return Ok(());
            }
            let grandparent = self.get(parent, Link::Parent)?;
            let side = self.side_of(parent, grandparent)?;
            let uncle = self.get(grandparent, side.opposite())?;
            self.paint(grandparent, Colour::Red)?;
            if self.colour(uncle)? == Colour::Black {
                if self.side_of(node, parent)? != side {
                    parent = self.rotate(parent, side, header)?;
                }
                self.rotate(grandparent, side.opposite(), header)?;
                return self.paint(parent, Colour::Black);
            }
            self.paint(parent, Colour::Black)?;
            self.paint(uncle, Colour::Black)?;
            node = grandparent;
        }
    }

    fn erase(&mut self, node: Pointer, header: Pointer) -> Fallible<()> {
        for side in [Link::Left, Link::Right] {
            if self.get(header, side)?.address == node.address {
                let neighbour = self.step(node, side.opposite())?;
                self.set(header, side, neighbour)?;
            }
        }
        // A node with two children gives its place to the next one, which has at most one.
        let (left, right) = (self.get(node, Link::Left)?, self.get(node, Link::Right)?);
        let has_both = !left.is_null() && !right.is_null();
        let removed = if has_both { self.outermost(right, Link::Left)? } else { node };
        let child = if has_both || left.is_null() { self.get(removed, Link::Right)? } else { left };
        let (mut parent, lost) = (self.get(removed, Link::Parent)?, self.colour(removed)?);
        self.replace(removed, child, header)?;
        if has_both {
            for side in [Link::Left, Link::Right] {
                self.get(node, side).and_then(|child| self.attach(removed, side, child))?;
            }
            self.colour(node).and_then(|colour| self.paint(removed, colour))?;
            self.replace(node, removed, header)?;
            if parent.address == node.address {
                parent = removed;
            }
        }
        if lost == Colour::Black { self.add_black(child, parent, header) } else { Ok(()) }
    }

    /// Repairs a tree whose paths through `node`, which may be null, are one black node short.
    fn add_black(
        &mut self,
        mut node: Pointer,
        mut parent: Pointer,
        header: Pointer,
    ) -> Fallible<()> {
        while parent.address != header.address && self.colour(node)? == Colour::Black {
            let near = self.side_of(node, parent)?;
            let far = near.opposite();
            let mut sibling = self.get(parent, far)?;
            if self.colour(sibling)? == Colour::Red {
                self.paint(sibling, Colour::Black)?;
                self.paint(parent, Colour::Red)?;
                self.rotate(parent, near, header)?;
                sibling = self.get(parent, far)?;
            }
            let (inner, mut outer) = (self.get(sibling, near)?, self.get(sibling, far)?);
            if self.colour(outer)? == Colour::Black {
                if self.colour(inner)? == Colour::Black {
                    self.paint(sibling, Colour::Red)?;
                    (node, parent) = (parent, self.get(parent, Link::Parent)?);
                    continue;
                }
                (outer, sibling) = (sibling, self.rotate(sibling, far, header)?);
            }
            self.colour(parent).and_then(|colour| self.paint(sibling, colour))?;
            self.paint(parent, Colour::Black)?;
            self.paint(outer, Colour::Black)?;
            return self.rotate(parent, near, header).map(drop);
        }
        if node.is_null() { Ok(()) } else { self.paint(node, Colour::Black) }
    }

    /// Moves a node down to one side, and gives the child that takes its place.
    fn rotate(&mut self, node: Pointer, side: Link, header: Pointer) -> Fallible<Pointer> {
        let risen = self.get(node, side.opposite())?;
        self.get(risen, side).and_then(|middle| self.attach(node, side.opposite(), middle))?;
        self.replace(node, risen, header)?;
        self.attach(risen, side, node).map(|()| risen)
    }

    /// Hangs `new` where `old` hangs.
    fn replace(&mut self, old: Pointer, new: Pointer, header: Pointer) -> Fallible<()> {
        let parent = self.get(old, Link::Parent)?;
        let is_root = parent.address == header.address;
        let link = if is_root { Link::Parent } else { self.side_of(old, parent)? };
        self.attach(parent, link, new)
    }

    fn attach(&mut self, parent: Pointer, link: Link, child: Pointer) -> Fallible<()> {
        self.set(parent, link, child)?;
        if child.is_null() { Ok(()) } else { self.set(child, Link::Parent, parent) }
    }

    fn outermost(&mut self, node: Pointer, side: Link) -> Fallible<Pointer> {
        let mut pair = (node, self.get(node, side)?);
        while !pair.1.is_null() {
            pair = (pair.1, self.get(pair.1, side)?);
        }
        Ok(pair.0)
    }

    fn side_of(&mut self, child: Pointer, parent: Pointer) -> Fallible<Link> {
        let is_left = self.get(parent, Link::Left)?.address == child.address;
        Ok(if is_left { Link::Left } else { Link::Right })
    }

    /// The root is also its parent's parent, but it is black.
    fn is_header(&mut self, node: Pointer) -> Fallible<bool> {
        if self.colour(node)? == Colour::Black {
            return Ok(false);
        }
        let parent = self.get(node, Link::Parent)?;
        Ok(self.get(parent, Link::Parent)?.address == node.address)
    }

    fn get(&mut self, node: Pointer, link: Link) -> Fallible<Pointer> {
        self.reads += 1;
        if self.reads > MAX_READS {
            let message = "the links of this `std::map` or `std::set` are no balanced tree";
            return Err(FaultKind::InvalidArgument.fault(message));
        }
        self.memory.read_pointer(node.offset(link as u64 * self.memory.word_size()))
    }

    fn set(&mut self, node: Pointer, link: Link, target: Pointer) -> Fallible<()> {
        self.memory.write_pointer(node.offset(link as u64 * self.memory.word_size()), target)
    }

    /// A missing child counts as black.
    fn colour(&mut self, node: Pointer) -> Fallible<Colour> {
        let is_red = !node.is_null() && self.memory.read_integer(node, 4)? == Colour::Red as u64;
        Ok(if is_red { Colour::Red } else { Colour::Black })
    }

    fn paint(&mut self, node: Pointer, colour: Colour) -> Fallible<()> {
        self.memory.write_integer(node, 4, colour as u64)
    }
}
