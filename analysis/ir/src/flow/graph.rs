//! The edges between blocks.

use smallvec::SmallVec;

use crate::id::{BlockId, Table};

type Edges = Table<BlockId, SmallVec<[BlockId; 4]>>;

/// A control-flow graph. A terminator that names a block twice gives it two edges.
#[derive(Debug)]
pub struct Graph {
    successors: Edges,
    predecessors: Edges,
}

impl Graph {
    /// Makes a graph from the successors of each block. The first block is the entry.
    pub fn new(blocks: impl IntoIterator<Item = impl IntoIterator<Item = BlockId>>) -> Self {
        let successors: Edges = blocks.into_iter().map(SmallVec::from_iter).collect();
        let mut predecessors = Edges::filled(successors.len(), SmallVec::new());
        for (block, targets) in successors.entries() {
            targets.iter().for_each(|&target| predecessors[target].push(block));
        }
        Self { successors, predecessors }
    }

    pub fn block_count(&self) -> usize {
        self.successors.len()
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.successors[block]
    }

    /// The blocks that lead to `block`, in the order of their ids.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block]
    }
}
