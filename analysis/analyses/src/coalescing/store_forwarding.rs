//! Finds a narrower store that a wide load would have to wait for.
//!
//! A processor hands a stored value straight to a later load only if it holds all of the load's
//! bytes. Otherwise the load waits for the store to reach the cache.

use std::ops::Range;

use ir::{Definition, Id, InstructionId, ValueId};
use rustc_hash::FxHashSet;

use super::CoalesceContext;
use super::access::Access;
use super::plan::{Piece, Plan};

/// About as many instructions as a store stays on its way for.
const RECENT: usize = 48;

#[derive(PartialEq)]
enum Overlap {
    Part,
    Whole,
}

impl CoalesceContext<'_> {
    pub(super) fn stalling_store(&self, plan: &Plan) -> Option<InstructionId> {
        plan.pieces.iter().find_map(|piece| self.store_before(piece).or_else(|| self.update(piece)))
    }

    /// Code that writes its own fields back in parts stalls the next time that it runs, unless a
    /// loop has moved on to another object by then.
    fn update(&self, piece: &Piece) -> Option<InstructionId> {
        let first = piece.loads.iter().min_by_key(|load| load.id)?;
        let (body, loops) = (self.body, self.body.loops());
        let around = loops.innermost(first.instruction.block);
        let varies = |value: ValueId| match (body[value].definition, around) {
            (Definition::Instruction(id), Some(around)) => loops.contains(around, body[id].block),
            _ => false,
        };
        if self.accesses.objects[first.object].values().any(varies) {
            return None;
        }
        let (start, all) = (piece.loads[0].offset, &self.accesses.all);
        let later = all[all.partition_point(|it| it.id < first.id)..].iter().take(RECENT);
        let mut later = later.take_while(|it| it.stretch == first.stretch);
        let is_partial = |it: &&Access| {
            it.is_store()
                && it.object == first.object
                && overlap(it, start..start + piece.width as i64) == Some(Overlap::Part)
        };
        let is_kept = |it: &&Access| piece.stores.iter().all(|merged| merged.id != it.id);
        later.find(|it| is_partial(it) && is_kept(it)).map(|store| store.id)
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
                match store.and_then(|store| overlap(store, start..end)) {
                    Some(Overlap::Whole) => continue 'paths,
                    Some(Overlap::Part) => return Some(id),
                    None if budget == 0
                        || object.values().any(|it| Some(it) == body[id].result) =>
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

/// How much of `bytes` a store writes, if any.
fn overlap(store: &Access, bytes: Range<i64>) -> Option<Overlap> {
    let is_whole = store.offset <= bytes.start && bytes.end <= store.end();
    (store.offset < bytes.end && bytes.start < store.end()).then_some(if is_whole {
        Overlap::Whole
    } else {
        Overlap::Part
    })
}
