//! Tells code that the optimizer has not seen, whose machine code says nothing of what will ship.

use std::fmt;

use rustc_hash::FxHashMap;

use super::intrinsic;
use crate::Context;
use crate::ir::{BlockId, Flag, Instruction, Opcode, Operand, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unoptimized {
    Optnone,
    /// It has a local that `mem2reg` would promote.
    Locals,
}

impl Unoptimized {
    pub fn of(context: &Context) -> Option<Self> {
        let (function, body) = context.item.function().zip(context.item.body())?;
        if context.attributes(&function.attributes).any(|attribute| attribute.is("optnone")) {
            return Some(Self::Optnone);
        }
        let entry = body.blocks.first().into_iter().flat_map(|entry| entry.instructions());
        let is_local = |slot: &&Instruction| {
            slot.opcode == Opcode::Alloca
                && slot.operands.iter().all(|count| count.integer() == Some(1))
                && slot.block == BlockId::ENTRY
        };
        // Each slot that is promotable so far, with its type and whether it is accessed at all.
        let mut slots: FxHashMap<_, _> = (entry.map(|id| &body[id]).filter(is_local))
            .filter_map(|slot| Some((slot.result?, (slot.written_type(), false))))
            .collect();
        for instruction in body.instructions.iter() {
            if slots.is_empty() {
                break;
            }
            for operand in &instruction.operands {
                let Some(value) = operand.value() else { continue };
                let Some((ty, is_accessed)) = slots.get_mut(&value) else { continue };
                if accesses_whole(instruction, operand, ty) {
                    *is_accessed = true;
                } else if !intrinsic(context, instruction)
                    .is_some_and(|it| it.starts_with("lifetime."))
                {
                    slots.remove(&value);
                }
            }
        }
        slots.values().any(|&(_, is_accessed)| is_accessed).then_some(Self::Locals)
    }
}

fn accesses_whole(instruction: &Instruction, pointer: &Operand, ty: &Type) -> bool {
    let accessed = match instruction.opcode {
        Opcode::Load => &instruction.ty,
        Opcode::Store => &instruction.operands[0].ty,
        _ => return false,
    };
    accessed == ty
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
