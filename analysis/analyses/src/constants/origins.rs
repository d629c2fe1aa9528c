//! Where a pointer comes from, seen through the `alloca`s in which front ends keep their variables.

use std::cell::RefCell;

use ir::{BlockId, Definition, Flag, Id, InstructionId, Opcode, Operand, Table, ValueId};
use rustc_hash::FxHashMap;

use super::{ConstantAnalysis, Role, SlotUse};

/// The most variables that are followed in one function. Each costs a pass over its blocks.
const MOST_VARIABLES: usize = 64;
const MOST_STEPS: usize = 16;
const MOST_ROUNDS: usize = 24;

/// Two pointers of one origin point into the same object, until that origin runs again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Value(ValueId),
    /// What a variable holds where paths that stored different things meet.
    Join(InstructionId, BlockId),
}

/// What has last written a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Writer {
    Store(InstructionId),
    Join(BlockId),
}

type AtEntry = Table<BlockId, Option<Writer>>;

pub struct Origins<'s, 'a> {
    analysis: &'s ConstantAnalysis<'a>,
    /// The stores to each slot that is only loaded and stored whole.
    variables: FxHashMap<InstructionId, Vec<InstructionId>>,
    solved: RefCell<FxHashMap<InstructionId, Option<AtEntry>>>,
}

impl<'s, 'a> Origins<'s, 'a> {
    pub fn new(analysis: &'s ConstantAnalysis<'a>) -> Self {
        let is_plain = |usage: &SlotUse| {
            let access = &analysis.body[usage.instruction];
            usage.is_at_start
                && usage.role != Role::Escape
                && !access.flags.contains(Flag::Volatile)
        };
        let variables = analysis.slots().filter(|uses| uses.iter().all(is_plain)).map(|uses| {
            let stores = uses.iter().filter(|usage| usage.role == Role::Store);
            (uses[0].slot, stores.map(|usage| usage.instruction).collect())
        });
        Self { analysis, variables: variables.collect(), solved: RefCell::default() }
    }

    pub fn of(&self, mut pointer: &'a Operand) -> Option<Origin> {
        let body = self.analysis.body;
        for _ in 0..MOST_STEPS {
            let value = self.analysis.layout.address(pointer).base.value()?;
            let Definition::Instruction(load) = body[value].definition else {
                return Some(Origin::Value(value));
            };
            match self.writer(load) {
                Some((_, Writer::Store(store))) if body[store].operands[0].ty == body[load].ty => {
                    pointer = &body[store].operands[0];
                }
                Some((slot, Writer::Join(block))) => return Some(Origin::Join(slot, block)),
                _ => return Some(Origin::Value(value)),
            }
        }
        None
    }

    /// The instruction at which an origin takes a new value.
    pub fn start(&self, origin: Origin) -> InstructionId {
        let body = self.analysis.body;
        match origin {
            Origin::Value(value) if let Definition::Instruction(id) = body[value].definition => id,
            Origin::Value(_) => InstructionId::new(0),
            Origin::Join(_, block) => InstructionId::new(body[block].instructions.start),
        }
    }

    /// For the load of a variable, its slot and what has written it.
    fn writer(&self, load: InstructionId) -> Option<(InstructionId, Writer)> {
        let body = self.analysis.body;
        let address = body[load].address().filter(|_| body[load].opcode == Opcode::Load)?;
        let Definition::Instruction(slot) = body[address.value()?].definition else { return None };
        let stores = self.variables.get(&slot)?;
        let above = stores[..stores.partition_point(|&store| store < load)].last();
        if let Some(&store) = above.filter(|&&store| body[store].block == body[load].block) {
            return Some((slot, Writer::Store(store)));
        }
        let mut solved = self.solved.borrow_mut();
        if solved.len() == MOST_VARIABLES && !solved.contains_key(&slot) {
            return None;
        }
        Some((
            slot,
            solved.entry(slot).or_insert_with(|| self.solve(stores)).as_ref()?[body[load].block]?,
        ))
    }

    fn solve(&self, stores: &[InstructionId]) -> Option<AtEntry> {
        let body = self.analysis.body;
        let last: FxHashMap<BlockId, _> =
            stores.iter().map(|&it| (body[it].block, Writer::Store(it))).collect();
        let mut at_entry = AtEntry::filled(body.blocks.len(), None);
        at_entry[BlockId::ENTRY] = Some(Writer::Join(BlockId::ENTRY));
        for _ in 0..MOST_ROUNDS {
            let mut is_stable = true;
            for &block in body.dominators().reverse_postorder() {
                let join = Some(Writer::Join(block));
                let before = body.graph().predecessors(block).iter();
                let mut writers = before.filter_map(|it| last.get(it).copied().or(at_entry[*it]));
                let first = writers.next();
                let agrees = at_entry[block] != join && writers.all(|other| Some(other) == first);
                let writer = if agrees { first } else { join };
                is_stable &= std::mem::replace(&mut at_entry[block], writer) == writer;
            }
            if is_stable {
                return Some(at_entry);
            }
        }
        None
    }
}
