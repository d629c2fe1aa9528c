//! A rough and generous guess at which blocks run.

use ir::{AttachmentKind, BlockId, Body, Opcode, Table};
use itertools::Itertools;

/// What the ways out of a block share. LLVM's guesses give one of two ways up to half of this.
const SHARED: f32 = 1.25;

/// Whether it handles an exception, or leads to a panic.
pub fn is_cold(body: &Body, block: BlockId) -> bool {
    use Opcode::*;
    let opcodes = || body[block].instructions().map(|id| body[id].opcode);
    matches!(opcodes().find(|&it| it != Phi), Some(LandingPad | CleanupPad | CatchSwitch))
        || matches!(opcodes().next_back(), Some(Unreachable | Resume))
}

/// How likely a call is to reach each block, or the outermost loop around it.
pub(super) fn of_blocks(body: &Body) -> Table<BlockId, f32> {
    let (order, loops) = (body.dominators().reverse_postorder(), body.loops());
    // A whole nest of loops counts as its header.
    let mut nodes: Table<BlockId, BlockId> = body.blocks.ids().collect();
    for &block in order {
        let around = loops.headed_by(block).map_or(loops.innermost(block), |id| loops[id].parent);
        nodes[block] = around.map_or(block, |id| nodes[loops[id].header]);
    }
    let mut exits = Table::<BlockId, Vec<BlockId>>::filled(body.blocks.len(), Vec::new());
    for &block in order {
        let successors = body.graph().successors(block).iter().map(|&it| nodes[it]);
        exits[nodes[block]].extend(successors.filter(|&it| it != nodes[block]));
    }
    let mut likelihoods = Table::filled(body.blocks.len(), 0f32);
    likelihoods[BlockId::ENTRY] = 1.0;
    for &block in order {
        let own = likelihoods[nodes[block]].min(1.0);
        likelihoods[block] = own;
        let (cold, warm): (Vec<_>, Vec<_>) =
            exits[block].iter().copied().unique().partition(|&it| is_cold(body, it));
        let ways = if warm.is_empty() { cold } else { warm };
        let is_weighted = body
            .terminator(block)
            .is_some_and(|it| it.attachment(AttachmentKind::Profile).is_some());
        let share = if is_weighted { 1.0 } else { (SHARED / ways.len() as f32).min(1.0) };
        ways.into_iter().for_each(|way| likelihoods[way] += own * share);
    }
    likelihoods
}
