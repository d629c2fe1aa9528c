//! Finds a narrower store just before a wide load.
//!
//! A processor hands a stored value straight to a later load only if it holds all of the load's
//! bytes. Otherwise the load waits for the store to reach the cache.

use rustc_hash::FxHashSet;

use super::Scene;
use super::plan::{Piece, Plan};
use crate::ir::{Id, InstructionId};

/// About as many instructions as a store stays on its way for.
const RECENT: usize = 48;

impl Scene<'_> {
    pub(super) fn stalling_store(&self, plan: &Plan) -> Option<InstructionId> {
        plan.pieces.iter().find_map(|piece| self.store_before(piece))
    }

    /// Walks back along every path, and round a loop while the address stays the same.
    fn store_before(&self, piece: &Piece) -> Option<InstructionId> {
        let (body, first) = (self.body, piece.loads.iter().min_by_key(|load| load.id)?);
        let (start, object) = (piece.loads[0].offset, &self.accesses.objects[first.object]);
        let end = start + piece.width as i64;
        let mut pending = vec![(first.instruction.block, Some(first.id), RECENT)];
        let mut seen = FxHashSet::default();
        'paths: while let Some((block, from, mut budget)) = pending.pop() {
            let mut indices = body[block].instructions.clone();
            indices.end = from.map_or(indices.end, Id::index);
            for id in indices.rev().map(InstructionId::new) {
                budget -= 1;
                let store =
                    self.accesses.find(id).filter(|it| it.is_store() && it.object == first.object);
                match store.filter(|it| it.offset < end && start < it.end()) {
                    Some(it) if it.offset <= start && end <= it.end() => continue 'paths,
                    Some(_) => return Some(id),
                    None if budget == 0
                        || body[id].result.is_some_and(|it| object.depends_on(it)) =>
                    {
                        continue 'paths;
                    }
                    None => {}
                }
            }
            let predecessors = body.graph().predecessors(block).iter().take(RECENT);
            let unseen = predecessors.filter(|&&block| seen.len() < RECENT && seen.insert(block));
            pending.extend(unseen.map(|&block| (block, None, budget)));
        }
        None
    }
}
