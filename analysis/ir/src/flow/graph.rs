//! The edges between blocks.

use smallvec::SmallVec;

use crate::{BlockId, Body, Operand, Table};

type Edges = Table<BlockId, SmallVec<[BlockId; 4]>>;

/// A block that is named twice by one terminator has two edges from it.
#[derive(Debug)]
pub struct Graph {
    successors: Edges,
    predecessors: Edges,
}

impl Graph {
    pub(crate) fn new(body: &Body) -> Self {
        let targets = |block| body.terminator(block).into_iter().flat_map(|last| last.targets());
        Self::from_successors(
            body.blocks
                .ids()
                .map(|block| targets(block).filter_map(Operand::block).collect())
                .collect(),
        )
    }

    pub(super) fn from_successors(successors: Edges) -> Self {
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

    /// In the order of the text.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block]
    }
}
