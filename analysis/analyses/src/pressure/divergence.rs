//! Which values an AMDGPU function keeps in vector registers.

use document::Context;
use ir::{Body, Definition, Family, Function, Instruction, Opcode, Operand, Table, Type, ValueId};

use crate::operations::intrinsic;

/// Intrinsics whose result differs by lane, or comes from a unit that writes only vector registers.
const PER_LANE: [&str; 9] =
    ["workitem.id", "interp", "mbcnt", "image", "raw.", "struct.", "ds.", "mov.dpp", "mfma"];
/// Intrinsics that give one result for the whole wave.
const PER_WAVE: [&str; 4] = ["readfirstlane", "readlane", "ballot", "s.buffer.load"];
/// Flat, local and private memory, which the scalar unit cannot read.
const VECTOR_SPACES: [u32; 3] = [0, 3, 5];

/// An estimate: it follows data, and not the branches that lanes take differently.
pub(super) fn vector_values(
    context: &Context,
    function: &Function,
    body: &Body,
) -> Table<ValueId, bool> {
    let is_named = |instruction: &Instruction, names: &[&str]| {
        let name = intrinsic(context, instruction).and_then(|name| name.strip_prefix("amdgcn."));
        name.is_some_and(|name| names.iter().any(|start| name.starts_with(start)))
    };
    let is_source = |value: ValueId| match body[value].definition {
        Definition::Parameter(index) => {
            let attributes = function.parameters.get(index).map_or(&[][..], |it| &it.attributes);
            !function.convention.is_kernel() && !attributes.iter().any(|it| it.is("inreg"))
        }
        Definition::Instruction(id) => {
            is_named(&body[id], &PER_LANE)
                || !is_named(&body[id], &PER_WAVE) && needs_vector_unit(context, &body[id])
        }
        Definition::Broken => false,
    };
    let mut users = Table::<ValueId, Vec<ValueId>>::filled(body.values.len(), Vec::new());
    for instruction in body.instructions.iter().filter(|it| !is_named(it, &PER_WAVE)) {
        for operand in instruction.operands.iter().filter_map(Operand::value) {
            users[operand].extend(instruction.result);
        }
    }
    let mut is_vector = Table::filled(body.values.len(), false);
    let mut pending: Vec<_> = body.values.ids().filter(|&value| is_source(value)).collect();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_vector[value], true) {
            pending.extend(&users[value]);
        }
    }
    is_vector
}

fn needs_vector_unit(context: &Context, instruction: &Instruction) -> bool {
    match instruction.opcode {
        Opcode::Load => instruction.address().is_some_and(
            |address| matches!(address.ty, Type::Pointer(space) if VECTOR_SPACES.contains(&space)),
        ),
        Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::SIToFP | Opcode::UIToFP => true,
        Opcode::Call => {
            intrinsic(context, instruction).is_none() || instruction.ty.scalar().is_float()
        }
        opcode => opcode.family() == Family::FloatBinary,
    }
}
