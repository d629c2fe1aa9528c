//! Natural loops, and how they nest.

use std::ops::Index;

use super::{Dominators, Graph};
use crate::id::{BlockId, LoopId, Table};

/// The loops of a graph. An inner loop has a lower id than the loops around it.
#[derive(Debug)]
pub struct Loops {
    pub all: Table<LoopId, Loop>,
    innermost: Table<BlockId, Option<LoopId>>,
}

#[derive(Debug)]
pub struct Loop {
    pub header: BlockId,
    pub latches: Vec<BlockId>,
    pub parent: Option<LoopId>,
    pub children: Vec<LoopId>,
    /// The depth of nesting, which is 1 for an outermost loop.
    pub depth: u32,
    /// The blocks that are in none of the loop's children. The header comes first.
    pub own_blocks: Vec<BlockId>,
}

impl Loops {
    pub fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let mut loops =
            Self { all: Table::default(), innermost: Table::filled(graph.block_count(), None) };
        let mut outermost = Table::default();
        let reachable = |&block: &BlockId| dominators.is_reachable(block);
        for &header in dominators.reverse_postorder().iter().rev() {
            let predecessors = graph.predecessors(header).iter().copied().filter(reachable);
            let mut latches: Vec<_> =
                predecessors.filter(|&block| dominators.dominates(header, block)).collect();
            latches.dedup();
            if latches.is_empty() {
                continue;
            }
            let mut pending = latches.clone();
            let own_blocks = vec![header];
            let id = loops.all.push(Loop {
                header,
                latches,
                parent: None,
                children: Vec::new(),
                depth: 1,
                own_blocks,
            });
            outermost.push(id);
            loops.innermost[header] = Some(id);
            while let Some(block) = pending.pop() {
                if let Some(entry) = loops.absorb(id, block, &mut outermost) {
                    pending.extend(graph.predecessors(entry).iter().copied().filter(reachable));
                }
            }
        }
        for id in loops.all.ids().rev() {
            loops.all[id].depth = loops[id].parent.map_or(1, |parent| loops[parent].depth + 1);
        }
        loops
    }

    /// Adds `block`, or the whole loop that has it, and gives the block at which that is entered.
    fn absorb(
        &mut self,
        id: LoopId,
        block: BlockId,
        outermost: &mut Table<LoopId, LoopId>,
    ) -> Option<BlockId> {
        let Some(mut inner) = self.innermost[block] else {
            self.innermost[block] = Some(id);
            self.all[id].own_blocks.push(block);
            return Some(block);
        };
        while outermost[inner] != inner {
            inner = std::mem::replace(&mut outermost[inner], id);
        }
        if inner == id {
            return None;
        }
        outermost[inner] = id;
        self.all[inner].parent = Some(id);
        self.all[id].children.push(inner);
        Some(self[inner].header)
    }

    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block]
    }

    pub fn headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.innermost(block).filter(|&id| self[id].header == block)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        std::iter::successors(self.innermost(block), |&inner| self[inner].parent)
            .find(|&outer| outer >= id)
            == Some(id)
    }

    /// The blocks of a loop, with those of the loops inside it.
    pub fn blocks(&self, id: LoopId) -> impl Iterator<Item = BlockId> {
        let mut pending = vec![id];
        let loops = std::iter::from_fn(move || {
            pending.pop().inspect(|&next| pending.extend(&self[next].children))
        });
        loops.flat_map(|next| self[next].own_blocks.iter().copied())
    }
}

impl Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.all[id]
    }
}
