//! Tells code that the optimizer has not seen, whose machine code says nothing of what will ship.

use std::fmt;

use document::Context;
use ir::{BlockId, Body, Flag, Instruction, Opcode, Operand, ValueId};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::addresses;
use crate::layout::Layout;
use crate::operations::{accessed_type, intrinsic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unoptimized {
    Optnone,
    /// The function has a local that `sroa` would promote.
    Locals,
}

impl Unoptimized {
    pub fn of(context: &Context) -> Option<Self> {
        let (function, body) = context.item.function().zip(context.item.body())?;
        if context.attributes(&function.attributes).any(|attribute| attribute.is("optnone")) {
            return Some(Self::Optnone);
        }
        let entry = body.blocks.first()?.instructions().map(|id| &body[id]);
        // Each slot that is promotable so far, with its loads and stores.
        let mut slots: FxHashMap<_, _> = entry
            .filter(|it| is_slot(it))
            .filter_map(|it| Some((it.result?, Vec::new())))
            .collect();
        for instruction in body.instructions.iter() {
            if slots.is_empty() {
                break;
            }
            for pointer in instruction.operands.iter().filter(|it| it.ty.is_pointer()) {
                let Some(slot) = body.defining(pointer).and_then(|it| slot_of(body, it)) else {
                    continue;
                };
                if is_plain_access(instruction, pointer) {
                    slots.entry(slot).and_modify(|accesses| accesses.push(instruction));
                } else if slot_of(body, instruction).is_none()
                    && !intrinsic(context, instruction)
                        .is_some_and(|it| it.starts_with("lifetime."))
                {
                    slots.remove(&slot);
                }
            }
        }
        let mut accessed = slots.into_values().filter(|accesses| !accesses.is_empty());
        accessed.any(|accesses| has_parts(context, &accesses)).then_some(Self::Locals)
    }
}

/// Whether accesses to a slot take the same bytes or different ones. `sroa` may leave overlaps.
fn has_parts(context: &Context, accesses: &[&Instruction]) -> bool {
    let layout = Layout::new(context);
    let bytes = |access: &&Instruction| {
        let start = layout.address(access.address()?).offset;
        Some((start, start.checked_add_unsigned(layout.store_size(accessed_type(access))?)?))
    };
    let parts = accesses.iter().filter_map(bytes).sorted().dedup();
    parts.tuple_windows().all(|((_, end), (start, _))| end <= start)
}

fn is_slot(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::Alloca
        && instruction.block == BlockId::ENTRY
        && instruction.operands.iter().all(|count| count.integer() == Some(1))
}

/// The slot that `address` lies in at a fixed offset.
fn slot_of(body: &Body, address: &Instruction) -> Option<ValueId> {
    addresses::steps_back(body, address).find(|step| is_slot(step))?.result
}

fn is_plain_access(instruction: &Instruction, pointer: &Operand) -> bool {
    matches!(instruction.opcode, Opcode::Load | Opcode::Store)
        && !instruction.flags.contains(Flag::Volatile)
        && instruction.address().is_some_and(|address| std::ptr::eq(address, pointer))
}

impl fmt::Display for Unoptimized {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Optnone => "it is `optnone`",
            Self::Locals => "its locals are still in allocas",
        })
    }
}
