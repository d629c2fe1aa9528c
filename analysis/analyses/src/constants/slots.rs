//! What happens to each `alloca`.

use document::Context;
use ir::{Body, Instruction, InstructionId, Opcode, Table, ValueId};
use rustc_hash::FxHashSet;

use super::{Base, ConstantAnalysis};

/// Whether a value is a slot that is only loaded from, besides one store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Unwritten,
    StoredBy(InstructionId),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Load,
    Store,
    LifetimeStart,
    LifetimeEnd,
    /// The slot's address escapes, so anything may read or write it afterwards.
    Escape,
}

#[derive(Clone, Copy, Debug)]
pub struct SlotUse {
    /// The `alloca`.
    pub slot: InstructionId,
    pub instruction: InstructionId,
    pub role: Role,
    /// The pointer is to the slot's first byte.
    pub is_at_start: bool,
}

fn role(context: &Context, instruction: &Instruction, operand: usize) -> Role {
    let callee = || instruction.callee().map_or("", |callee| context.text(callee.range));
    match instruction.opcode {
        Opcode::Load => Role::Load,
        Opcode::Store if operand == 1 => Role::Store,
        _ if syntax::literal::is_intrinsic(callee(), "llvm.lifetime.start") => Role::LifetimeStart,
        _ if syntax::literal::is_intrinsic(callee(), "llvm.lifetime.end") => Role::LifetimeEnd,
        _ => Role::Escape,
    }
}

pub(super) fn contents(context: &Context, body: &Body) -> Table<ValueId, Content> {
    let mut contents = Table::filled(body.values.len(), Content::Unknown);
    let allocas = body.instructions.iter().filter(|i| i.opcode == Opcode::Alloca);
    let slots = allocas.filter_map(|alloca| alloca.result);
    if slots.map(|slot| contents[slot] = Content::Unwritten).count() == 0 {
        return contents;
    }
    for (id, instruction) in body.instructions.entries() {
        for (index, operand) in instruction.operands.iter().enumerate() {
            let Some(slot) = operand.value().filter(|&v| contents[v] != Content::Unknown) else {
                continue;
            };
            contents[slot] = match (role(context, instruction, index), contents[slot]) {
                (Role::Store, Content::Unwritten) => Content::StoredBy(id),
                (Role::Store | Role::Escape, _) => Content::Unknown,
                (_, content) => content,
            };
        }
    }
    contents
}

impl ConstantAnalysis<'_> {
    /// The uses of each slot that has any, in the order of the text. Those that cannot run count too.
    pub fn slots(&self) -> impl Iterator<Item = &[SlotUse]> {
        self.slot_uses.chunk_by(|one, other| one.slot == other.slot)
    }

    /// Whether `first` has run by the time that `second` does.
    pub fn precedes(&self, first: InstructionId, second: InstructionId) -> bool {
        match (self.body[first].block, self.body[second].block) {
            (one, other) if one == other => first < second,
            (one, other) => self.body.dominators().dominates(one, other),
        }
    }

    /// The instructions from which an object may be written through a pointer that is not followed.
    pub fn escapes(&self) -> Vec<(Base, InstructionId)> {
        // A variable that one store fills hides nothing, if each load of it is known.
        let loads = self.body.instructions.iter().filter(|it| it.opcode == Opcode::Load);
        let unknown =
            loads.filter(|load| load.result.is_none_or(|value| self.known[value].base().is_none()));
        let opaque: FxHashSet<ValueId> =
            unknown.filter_map(|load| load.address()?.value()).collect();
        let is_followed = |slot: ValueId| {
            matches!(self.contents[slot], Content::StoredBy(_)) && !opaque.contains(&slot)
        };
        let mut escapes = Vec::new();
        for (id, instruction) in self.body.instructions.entries() {
            let result = instruction.result.and_then(|value| self.known[value].base());
            let is_kept = instruction.opcode == Opcode::Store
                && instruction.address().and_then(|it| it.value()).is_some_and(is_followed);
            for (index, operand) in instruction.operands.iter().enumerate() {
                let base = operand.value().and_then(|value| self.known[value].base());
                let is_plain = role(self.context, instruction, index) != Role::Escape
                    || instruction.opcode == Opcode::ICmp;
                escapes.extend(
                    base.filter(|_| !is_plain && !is_kept && result != base).map(|base| (base, id)),
                );
            }
        }
        escapes
    }

    pub(super) fn find_slot_uses(&self) -> Vec<SlotUse> {
        let mut uses = Vec::new();
        for (id, instruction) in self.body.instructions.entries() {
            for (index, operand) in instruction.operands.iter().enumerate() {
                let Some(place) = operand.value().and_then(|v| self.known[v].place()) else {
                    continue;
                };
                let Base::Slot(slot) = place.base else { continue };
                let role = role(self.context, instruction, index);
                // The uses of a pointer that is derived from the slot are found in their turn.
                let result = || instruction.result.and_then(|value| self.known[value].base());
                if role != Role::Escape || result() != Some(place.base) {
                    let is_at_start = place.offset == Some(0);
                    uses.push(SlotUse { slot, instruction: id, role, is_at_start });
                }
            }
        }
        uses.sort_unstable_by_key(|usage| (usage.slot, usage.instruction));
        uses
    }
}
