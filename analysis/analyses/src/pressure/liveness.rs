//! Which values are still needed at each point of a function.

use ir::{BlockId, Body, Definition, Instruction, InstructionId, Opcode, Operand, Table, ValueId};
use rustc_hash::FxHashSet;

use super::addresses;

/// The sets can grow with values times blocks, so the walk gives up after this many edges.
const MOST_STEPS: usize = 16 << 20;

pub(super) struct Liveness {
    pub at_end: Table<BlockId, Vec<ValueId>>,
    /// The pointer that stays live for each address that folds into its accesses.
    pub bases: Table<ValueId, Option<ValueId>>,
}

impl Liveness {
    /// Walks up from each value's uses to its definition.
    pub fn new(body: &Body) -> Option<Self> {
        let at_end = Table::filled(body.blocks.len(), Vec::new());
        let mut liveness = Self { at_end, bases: addresses::folded(body) };
        let mut entered = Table::<BlockId, _>::filled(body.blocks.len(), None);
        let (mut pending, mut steps) = (Vec::new(), 0);
        for (value, needed) in liveness.needs(body) {
            let home = home(body, value);
            pending.push(needed);
            while let Some(Need { block, is_at_end }) = pending.pop() {
                if is_at_end && liveness.at_end[block].last() != Some(&value) {
                    liveness.at_end[block].push(value);
                }
                if Some(block) != home && entered[block].replace(value) != Some(value) {
                    let predecessors = body.graph().predecessors(block).iter();
                    steps += predecessors.len();
                    pending.extend(predecessors.map(|&block| Need { block, is_at_end: true }));
                }
            }
            if steps > MOST_STEPS {
                return None;
            }
        }
        Some(liveness)
    }

    pub fn after(&self, body: &Body, instruction: InstructionId) -> FxHashSet<ValueId> {
        let block = body[instruction].block;
        let mut live: FxHashSet<_> = self.at_end[block].iter().copied().collect();
        for later in body[block].instructions().rev().take_while(|&later| later != instruction) {
            body[later].result.map(|result| live.remove(&result));
            live.extend(self.reads(&body[later]));
        }
        live
    }

    /// The values that are live on both sides of any chosen instruction of `block`, some twice.
    pub fn across(
        &self,
        body: &Body,
        block: BlockId,
        is_chosen: impl Fn(InstructionId) -> bool,
    ) -> Vec<ValueId> {
        let (mut across, mut live) = (Vec::new(), FxHashSet::default());
        live.extend(self.at_end[block].iter().copied());
        for id in body[block].instructions().rev() {
            body[id].result.map(|result| live.remove(&result));
            if is_chosen(id) {
                across.extend(std::mem::take(&mut live));
            }
            live.extend(self.reads(&body[id]));
        }
        across
    }

    /// The values that must be there when `instruction` starts. A `phi` reads on its edges instead.
    pub fn reads(&self, instruction: &Instruction) -> impl Iterator<Item = ValueId> {
        let operands = if instruction.opcode == Opcode::Phi { &[] } else { &*instruction.operands };
        let values = operands.iter().filter_map(Operand::value);
        values.flat_map(|value| std::iter::once(value).chain(self.bases[value]))
    }

    /// The places where each value is needed, ordered by value.
    fn needs(&self, body: &Body) -> Vec<(ValueId, Need)> {
        let mut needs = Vec::new();
        for instruction in body.instructions.iter() {
            let inside = Need { block: instruction.block, is_at_end: false };
            let foreign =
                self.reads(instruction).filter(|&value| home(body, value) != Some(inside.block));
            needs.extend(foreign.map(|value| (value, inside)));
            needs.extend(instruction.incoming().filter_map(|(value, block)| {
                Some((value.value()?, Need { block: block.block()?, is_at_end: true }))
            }));
        }
        needs.sort_unstable_by_key(|&(value, _)| value);
        needs
    }
}

#[derive(Clone, Copy)]
struct Need {
    block: BlockId,
    is_at_end: bool,
}

pub(super) fn home(body: &Body, value: ValueId) -> Option<BlockId> {
    match body[value].definition {
        Definition::Instruction(instruction) => Some(body[instruction].block),
        Definition::Parameter(_) => Some(BlockId::ENTRY),
        Definition::Broken => None,
    }
}
