//! The links of `std::list`: a ring of nodes, each of which starts with its next and its previous.

use super::Library;
use super::builtin::Table;
use crate::fault::Fallible;
use crate::value::Pointer;

pub(crate) const FUNCTIONS: Table = &[
    ("_ZNSt8__detail15_List_node_base7_M_hookEPS0_", "v:pp", |it| {
        let (node, position) = (it.pointer(0), it.pointer(1));
        it.insert_nodes([node, node], position).map(Into::into)
    }),
    ("_ZNSt8__detail15_List_node_base9_M_unhookEv", "v:p", |it| {
        let [next, previous] = it.neighbours(it.pointer(0))?;
        it.join(previous, next).map(Into::into)
    }),
    ("_ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_", "v:ppp", |it| {
        let [position, first, end] = [0, 1, 2].map(|index| it.pointer(index));
        if position.address == end.address {
            return Ok(().into());
        }
        let ([_, before], [_, last]) = (it.neighbours(first)?, it.neighbours(end)?);
        it.join(before, end)?;
        it.insert_nodes([first, last], position).map(Into::into)
    }),
    ("_ZNSt8__detail15_List_node_base10_M_reverseEv", "v:p", |it| {
        let mut node = it.pointer(0);
        // Each node takes more than a byte.
        for _ in 0..it.memory.used() {
            let [next, previous] = it.neighbours(node)?;
            it.memory.write_pointer(node, previous)?;
            it.memory.write_pointer(node.offset(it.memory.word_size()), next)?;
            if next.address == it.pointer(0).address {
                return Ok(().into());
            }
            node = next;
        }
        Err(it.invalid("gets a list whose links are no ring"))
    }),
    ("_ZNSt8__detail15_List_node_base4swapERS0_S1_", "v:pp", |it| {
        let (one, other) = (it.pointer(0), it.pointer(1));
        let moves = [(one, it.neighbours(one)?, other), (other, it.neighbours(other)?, one)];
        for (old, [first, last], new) in moves {
            it.join(new, new)?;
            if first.address != old.address {
                it.insert_nodes([first, last], new)?;
            }
        }
        Ok(().into())
    }),
];

impl Library<'_> {
    /// The next node and the previous one.
    fn neighbours(&mut self, node: Pointer) -> Fallible<[Pointer; 2]> {
        let previous = node.offset(self.memory.word_size());
        Ok([self.memory.read_pointer(node)?, self.memory.read_pointer(previous)?])
    }

    fn join(&mut self, node: Pointer, next: Pointer) -> Fallible<()> {
        self.memory.write_pointer(node, next)?;
        self.memory.write_pointer(next.offset(self.memory.word_size()), node)
    }

    /// Puts a chain of nodes before `position`.
    fn insert_nodes(&mut self, [first, last]: [Pointer; 2], position: Pointer) -> Fallible<()> {
        let [_, previous] = self.neighbours(position)?;
        self.join(previous, first)?;
        self.join(last, position)
    }
}
