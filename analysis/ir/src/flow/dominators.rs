//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression.

use super::Graph;
use crate::id::{BlockId, Id, Table};

#[derive(Debug)]
pub struct Dominators {
    /// The node of each block that is reachable.
    nodes: Table<BlockId, Option<Node>>,
    reverse_postorder: Vec<BlockId>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: BlockId,
    /// The subtree's positions in a preorder of the tree.
    first: u32,
    size: u32,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let search = Search::new(graph);
        let parents = immediate_dominators(graph, &search);
        let mut sizes = vec![1; parents.len()];
        (1..parents.len()).rev().for_each(|vertex| sizes[parents[vertex]] += sizes[vertex]);
        let mut nodes = Table::filled(graph.block_count(), None);
        let mut next_free = vec![0; parents.len()];
        for (vertex, &parent) in parents.iter().enumerate() {
            let (first, size) = (next_free[parent], sizes[vertex]);
            next_free[parent] += size;
            next_free[vertex] = first + 1;
            nodes[search.preorder[vertex]] =
                Some(Node { parent: search.preorder[parent], first, size });
        }
        Self { nodes, reverse_postorder: search.postorder.into_iter().rev().collect() }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.nodes[block].is_some()
    }

    /// The immediate dominator.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[block].map(|node| node.parent).filter(|&parent| parent != block)
    }

    /// Every block dominates itself, and any unreachable block.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let Some(inner) = self.nodes[block] else { return true };
        self.nodes[dominator]
            .is_some_and(|outer| (outer.first..outer.first + outer.size).contains(&inner.first))
    }

    /// The reachable blocks, each after its dominators.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }
}

/// A depth-first search from the entry. A vertex is a block's position in its preorder.
struct Search {
    preorder: Vec<BlockId>,
    postorder: Vec<BlockId>,
    parents: Vec<usize>,
    vertices: Table<BlockId, Option<usize>>,
}

impl Search {
    fn new(graph: &Graph) -> Self {
        let vertices = Table::filled(graph.block_count(), None);
        let mut search =
            Self { preorder: Vec::new(), postorder: Vec::new(), parents: Vec::new(), vertices };
        let mut stack = Vec::new();
        if graph.block_count() > 0 {
            stack.push((search.enter(BlockId::new(0), 0), graph.successors(BlockId::ENTRY).iter()));
        }
        while let Some((vertex, successors)) = stack.last_mut() {
            let vertex = *vertex;
            match successors.find(|&&next| search.vertices[next].is_none()) {
                Some(&next) => {
                    stack.push((search.enter(next, vertex), graph.successors(next).iter()))
                }
                None => {
                    search.postorder.push(search.preorder[vertex]);
                    stack.pop();
                }
            }
        }
        search
    }

    fn enter(&mut self, block: BlockId, parent: usize) -> usize {
        let vertex = self.preorder.len();
        self.vertices[block] = Some(vertex);
        self.preorder.push(block);
        self.parents.push(parent);
        vertex
    }
}

fn immediate_dominators(graph: &Graph, search: &Search) -> Vec<usize> {
    let count = search.preorder.len();
    let identity: Vec<usize> = (0..count).collect();
    let mut forest = Forest {
        ancestors: identity.clone(),
        best: identity.clone(),
        semi: identity,
        path: Vec::new(),
    };
    let mut dominators = vec![0; count];
    let mut waiting = vec![Vec::new(); count];
    for vertex in (1..count).rev() {
        let predecessors = graph.predecessors(search.preorder[vertex]).iter();
        for predecessor in predecessors.filter_map(|&block| search.vertices[block]) {
            let best = forest.evaluate(predecessor);
            forest.semi[vertex] = forest.semi[vertex].min(forest.semi[best]);
        }
        let parent = search.parents[vertex];
        waiting[forest.semi[vertex]].push(vertex);
        forest.ancestors[vertex] = parent;
        for child in waiting[parent].drain(..) {
            let best = forest.evaluate(child);
            dominators[child] = if forest.semi[best] < forest.semi[child] { best } else { parent };
        }
    }
    for vertex in 1..count {
        if dominators[vertex] != forest.semi[vertex] {
            dominators[vertex] = dominators[dominators[vertex]];
        }
    }
    dominators
}

/// The vertices handled so far, linked to their parents. A root is its own ancestor.
struct Forest {
    ancestors: Vec<usize>,
    best: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The vertex with the least semidominator between `vertex` and its root.
    fn evaluate(&mut self, vertex: usize) -> usize {
        let mut at = vertex;
        while self.ancestors[self.ancestors[at]] != self.ancestors[at] {
            self.path.push(at);
            at = self.ancestors[at];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestors[below];
            if self.semi[self.best[above]] < self.semi[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.best[vertex]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition itself: without the dominator, the block cannot be reached.
    fn dominates_slowly(graph: &Graph, dominator: BlockId, block: BlockId) -> bool {
        let mut seen = Table::filled(graph.block_count(), false);
        let mut stack = vec![BlockId::ENTRY];
        while let Some(next) = stack.pop() {
            if next != dominator && !std::mem::replace(&mut seen[next], true) {
                stack.extend(graph.successors(next));
            }
        }
        !seen[block]
    }

    #[test]
    fn agrees_with_the_definition_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let count = random.usize(1..16);
            let mut successors = |_| -> Vec<BlockId> {
                (0..random.usize(..4)).map(|_| BlockId::new(random.usize(..count))).collect()
            };
            let graph = Graph::new((0..count).map(&mut successors));
            let dominators = Dominators::new(&graph);
            for (a, b) in itertools::iproduct!(0..count, 0..count) {
                let (a, b) = (BlockId::new(a), BlockId::new(b));
                assert_eq!(dominators.dominates(a, b), dominates_slowly(&graph, a, b), "{graph:?}");
            }
        }
    }
}
