//! Follows flags, such as "this slot may have been written", along a function's paths.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use ir::{BlockId, Body, InstructionId, Table};
use rustc_hash::FxHashMap;

/// The most batches of histories that are solved. More would grow faster than the function.
const MOST_BATCHES: usize = 64;
const MOST_ROUNDS: usize = 24;
/// The most blocks that are searched for one finding's path.
const MOST_SEARCHED: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Test,
    Set,
    Clear,
}

/// What instructions do to one flag, which is clear at the function's entry.
pub type History = Vec<(InstructionId, Effect)>;

/// The tests that find their flag clear on every path, each with the index of its history.
pub fn failing_tests(body: &Body, histories: &[History]) -> Vec<(usize, InstructionId)> {
    let width = u64::BITS as usize;
    let batches = histories.chunks(width).take(MOST_BATCHES).enumerate();
    let solved = batches.filter_map(|(number, batch)| Some((number * width, solve(body, batch)?)));
    solved
        .flat_map(|(first, tests)| tests.into_iter().map(move |(bit, id)| (first + bit, id)))
        .collect()
}

/// Solves one batch of histories, each as one bit of a word.
fn solve(body: &Body, histories: &[History]) -> Option<Vec<(usize, InstructionId)>> {
    let mut events = Table::filled(body.blocks.len(), Vec::new());
    for (bit, history) in histories.iter().enumerate() {
        history.iter().for_each(|&(id, effect)| events[body[id].block].push((id, bit, effect)));
    }
    body.blocks.ids().for_each(|block| events[block].sort_by_key(|&(id, ..)| id));
    let mut at_end = Table::filled(body.blocks.len(), 0_u64);
    for _ in 0..MOST_ROUNDS {
        let (mut failing, mut is_stable) = (Vec::new(), true);
        for &block in body.dominators().reverse_postorder() {
            let before = body.graph().predecessors(block).iter();
            let mut flags = before.fold(0, |flags, &earlier| flags | at_end[earlier]);
            for &(id, bit, effect) in &events[block] {
                match effect {
                    Effect::Set => flags |= 1 << bit,
                    Effect::Clear => flags &= !(1 << bit),
                    Effect::Test => failing.extend((flags & 1 << bit == 0).then_some((bit, id))),
                }
            }
            is_stable &= std::mem::replace(&mut at_end[block], flags) == flags;
        }
        if is_stable {
            return Some(failing);
        }
    }
    None
}

/// The blocks of a shortest path, with both of its ends.
pub(super) fn shortest_path(body: &Body, from: BlockId, to: BlockId) -> Option<Vec<BlockId>> {
    let (mut onward, mut pending) = (FxHashMap::from_iter([(to, None)]), VecDeque::from([to]));
    while let Some(block) = pending.pop_front().filter(|_| !onward.contains_key(&from)) {
        for &earlier in
            body.graph().predecessors(block).iter().take(MOST_SEARCHED.saturating_sub(onward.len()))
        {
            if let Entry::Vacant(entry) = onward.entry(earlier) {
                entry.insert(Some(block));
                pending.push_back(earlier);
            }
        }
    }
    onward
        .contains_key(&from)
        .then(|| std::iter::successors(Some(from), |block| onward[block]).collect())
}
