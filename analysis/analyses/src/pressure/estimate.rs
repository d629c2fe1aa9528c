//! How many registers the live values take, instruction by instruction.

use std::cmp::Reverse;

use document::Context;
use document::wording::counted;
use ir::{
    BlockId, Body, Definition, Id, Instruction, InstructionId, Opcode, Table, Type, Value, ValueId,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::liveness::Liveness;
use super::registers::{Allocator, Demand, GENERAL, Registers, VECTOR};
use super::{addresses, divergence};
use crate::layout::data_layout;

/// An estimate, in the order of the text. The back end reorders, folds and recomputes.
pub struct Pressure<'a> {
    pub registers: Registers,
    pub(super) body: &'a Body,
    pub(super) liveness: Liveness,
    pub(super) demands: Table<ValueId, Demand>,
    /// The number of instructions after which each value is live.
    lifetimes: Table<ValueId, u32>,
    after: Table<InstructionId, Demand>,
}

impl<'a> Pressure<'a> {
    /// Estimates pressure without LLVM. There is none for an item without a body, or one too large
    /// to follow.
    pub fn estimated(context: &Context<'a>) -> Option<Self> {
        Self::new(context, Registers::estimated(context))
    }

    pub(super) fn new(context: &Context<'a>, registers: Registers) -> Option<Self> {
        let body = context.item.item().body()?;
        let liveness = Liveness::new(body)?;
        let mut pressure = Self {
            demands: demands(context, body, &registers, &liveness),
            liveness,
            lifetimes: Table::filled(body.values.len(), 0),
            after: Table::filled(body.instructions.len(), Demand::default()),
            registers,
            body,
        };
        let mut ends = Table::filled(body.values.len(), None);
        for block in body.blocks.ids() {
            pressure.walk_up(block, &mut ends);
        }
        Some(pressure)
    }

    /// `ends` holds the index at which each live value dies. It is empty before and after.
    fn walk_up(&mut self, block: BlockId, ends: &mut Table<ValueId, Option<usize>>) {
        let instructions = self.body[block].instructions();
        let Some(start) = instructions.clone().next().map(Id::index) else { return };
        let (mut total, mut seen) = (Demand::default(), Vec::new());
        let mut born = self.liveness.at_end[block].clone();
        for id in instructions.rev() {
            for value in born.drain(..) {
                if ends[value].is_none() {
                    ends[value] = Some(id.index() + 1);
                    seen.push(value);
                    total = combine(total, self.demands[value], u32::saturating_add);
                }
            }
            self.after[id] = total;
            if let Some(result) = self.body[id].result
                && let Some(end) = ends[result].take()
            {
                self.lifetimes[result] += (end - id.index()) as u32;
                total = combine(total, self.demands[result], u32::saturating_sub);
            }
            born.extend(self.liveness.reads(&self.body[id]));
        }
        for value in seen {
            self.lifetimes[value] += ends[value].take().map_or(0, |end| (end - start) as u32);
        }
    }

    pub fn after(&self, instruction: InstructionId) -> Demand {
        self.after[instruction]
    }

    /// The most of each class that any of `instructions` leaves live.
    pub fn peak(&self, instructions: impl Iterator<Item = InstructionId>) -> Demand {
        instructions.fold(Demand::default(), |peak, id| combine(peak, self.after[id], u32::max))
    }

    /// The first of `instructions` at which a class peaks. A `phi` is the last resort.
    pub fn peak_point(
        &self,
        class: usize,
        instructions: impl Iterator<Item = InstructionId>,
    ) -> Option<InstructionId> {
        instructions.min_by_key(|&id| {
            (Reverse(self.after[id][class]), self.body[id].opcode == Opcode::Phi, id)
        })
    }

    /// The largest part of any class that `demand` takes. Above 1, the values cannot all fit.
    pub fn load(&self, demand: Demand) -> f32 {
        self.class_load(self.fullest(demand), demand)
    }

    pub fn fullest(&self, demand: Demand) -> usize {
        let classes = (0..self.registers.classes.len()).rev();
        let load = |class: &usize| self.class_load(*class, demand);
        classes.max_by(|left, right| load(left).total_cmp(&load(right))).unwrap_or(GENERAL)
    }

    fn class_load(&self, class: usize, demand: Demand) -> f32 {
        /// The number of registers assumed for a target that is not modelled.
        const USUAL: u32 = 32;
        demand[class] as f32
            / self.registers.classes[class].available.unwrap_or(USUAL).max(1) as f32
    }

    /// The values that are live after `instruction`, the longest-lived first.
    pub fn live_after(&self, instruction: InstructionId) -> Vec<ValueId> {
        let live = self.liveness.after(self.body, instruction).into_iter();
        live.sorted_by_key(|&value| (Reverse(self.lifetimes[value]), value)).collect()
    }

    /// The values that `instruction` is the last to need.
    pub fn dying_at(&self, instruction: InstructionId) -> Vec<ValueId> {
        let live = self.liveness.after(self.body, instruction);
        self.liveness
            .reads(&self.body[instruction])
            .filter(|it| !live.contains(it))
            .unique()
            .collect()
    }

    pub fn demand(&self, value: ValueId) -> Demand {
        self.demands[value]
    }

    pub fn lifetime(&self, value: ValueId) -> u32 {
        self.lifetimes[value]
    }

    /// A demand in words, as in "9 of 15 general-purpose registers, 20 of 16 vector registers".
    pub fn describe(&self, demand: Demand) -> String {
        let classes = 0..self.registers.classes.len();
        let used =
            classes.filter(|&class| demand[class] > 0 || class == GENERAL && demand == [0; 3]);
        used.map(|class| self.describe_class(class, demand[class])).join(", ")
    }

    pub fn describe_class(&self, class: usize, count: u32) -> String {
        let class = &self.registers.classes[class];
        match class.available {
            Some(available) => format!("{count} of {}", counted(available, class.name)),
            None => counted(count, class.name),
        }
    }
}

fn combine(left: Demand, right: Demand, operation: fn(u32, u32) -> u32) -> Demand {
    std::array::from_fn(|class| operation(left[class], right[class]))
}

fn demands(
    context: &Context,
    body: &Body,
    registers: &Registers,
    liveness: &Liveness,
) -> Table<ValueId, Demand> {
    let data = data_layout(context.module);
    let function = context.item.function().filter(|_| registers.kind == Allocator::Amdgpu);
    let is_vector = function.map(|function| divergence::vector_values(context, function, body));
    let mut known = FxHashMap::default();
    let demand = |(id, Value { ty, definition, .. }): (ValueId, &Value)| {
        // A slot of the frame is addressed from the stack pointer.
        let is_slot = |it: &Instruction| it.opcode == Opcode::Alloca && it.block == BlockId::ENTRY;
        if let Definition::Instruction(address) = *definition
            && (liveness.bases[id].is_some()
                || addresses::steps_back(body, &body[address]).any(is_slot))
        {
            return Demand::default();
        }
        let mut demand = match ty {
            Type::Named(named) => {
                *known.entry(named.key).or_insert_with(|| registers.demand(context, &data, ty))
            }
            _ => registers.demand(context, &data, ty),
        };
        match &is_vector {
            // A condition is one bit for each of a wave's 64 lanes.
            Some(_) if *ty == Type::BOOLEAN => demand[GENERAL] = 2,
            Some(is_vector) if is_vector[id] => demand.swap(GENERAL, VECTOR),
            _ => {}
        }
        demand
    };
    body.values.entries().map(demand).collect()
}
