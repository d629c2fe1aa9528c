//! Plain loads and stores, each at a byte offset in an object.

use document::Context;
use ir::{Body, Flag, Instruction, InstructionId, Key, Opcode, Operand, Type, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::layout::{Layout, ScaledIndex};
use crate::operations::{accessed_type, intrinsic};

#[derive(Clone, Copy, Debug)]
pub(super) struct Access<'a> {
    pub id: InstructionId,
    pub instruction: &'a Instruction,
    pub pointer: &'a Operand,
    pub ty: &'a Type,
    /// Accesses with the same one differ only by their offsets.
    pub object: usize,
    pub offset: i64,
    pub size: u64,
    pub alignment: u64,
    /// Names a part of a block that has no barrier in it.
    pub stretch: u32,
}

/// An address without its constant offset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Object {
    base: Base,
    /// The address's variable indices, each with its scale.
    variables: SmallVec<[(ValueId, u64); 1]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Base {
    Local(ValueId),
    Global(Key),
}

/// The loads and stores of one function, in the order of the text.
pub(super) struct Accesses<'a> {
    pub all: Vec<Access<'a>>,
    pub objects: Vec<Object>,
}

impl Access<'_> {
    pub fn is_store(&self) -> bool {
        self.instruction.opcode == Opcode::Store
    }

    pub fn end(&self) -> i64 {
        self.offset + self.size as i64
    }

    pub fn space(&self) -> u32 {
        if let Type::Pointer(space) = self.pointer.ty { space } else { 0 }
    }
}

impl Object {
    /// The values that the address is computed from.
    pub fn values(&self) -> impl Iterator<Item = ValueId> {
        let base = if let Base::Local(value) = self.base { Some(value) } else { None };
        self.variables.iter().map(|&(index, _)| index).chain(base)
    }
}

impl<'a> Accesses<'a> {
    pub fn new(context: &Context, body: &'a Body, layout: &Layout<'a>) -> Self {
        let mut accesses = Self { all: Vec::new(), objects: Vec::new() };
        let (mut numbers, mut stretch) = (FxHashMap::default(), 0);
        for (id, instruction) in body.instructions.entries() {
            if is_barrier(context, instruction) {
                stretch += 1;
            } else if let Some((object, access)) = read(body, layout, id) {
                let object = *numbers.entry(object).or_insert_with_key(|object: &Object| {
                    accesses.objects.push(object.clone());
                    accesses.objects.len() - 1
                });
                accesses.all.push(Access { object, stretch, ..access });
            }
        }
        accesses
    }

    pub fn find(&self, id: InstructionId) -> Option<&Access<'a>> {
        Some(&self.all[self.all.binary_search_by_key(&id, |access| access.id).ok()?])
    }
}

/// Whether plainly nothing may move across it. LLVM judges the rest.
pub(super) fn is_barrier(context: &Context, instruction: &Instruction) -> bool {
    match instruction.opcode {
        Opcode::Load | Opcode::Store => {
            instruction.flags.contains(Flag::Volatile) || instruction.flags.contains(Flag::Atomic)
        }
        Opcode::Call => intrinsic(context, instruction).is_none() && !returns(context, instruction),
        Opcode::Fence | Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::VaArg => true,
        Opcode::Phi | Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad => true,
        opcode => opcode.is_terminator(),
    }
}

fn returns(context: &Context, call: &Instruction) -> bool {
    let callee = call.callee().and_then(|callee| context.global(callee)?.function());
    let lists = [call.call().map(|it| &it.attributes), callee.map(|it| &it.attributes)];
    lists
        .into_iter()
        .flatten()
        .flat_map(|list| context.attributes(list))
        .any(|it| it.is("willreturn"))
}

/// Leaves the access's object and stretch to the caller.
fn read<'a>(
    body: &'a Body,
    layout: &Layout<'a>,
    id: InstructionId,
) -> Option<(Object, Access<'a>)> {
    /// Far from where sums of offsets and sizes could overflow.
    const FARTHEST: u64 = 1 << 48;
    let instruction = &body[id];
    let pointer =
        instruction.address().filter(|_| body.dominators().is_reachable(instruction.block))?;
    let ty = accessed_type(instruction);
    let Type::Pointer(space) = pointer.ty else { return None };
    let address = layout.address(pointer);
    let base = address.base.value().map(Base::Local).or(address.base.global().map(Base::Global))?;
    let (mut offset, mut variables) = (address.offset, SmallVec::new());
    for &ScaledIndex { index, scale } in &address.variables {
        let (variable, added) = split_index(body, index, layout.data.index_bits(space))?;
        offset = offset.checked_add(added.checked_mul(scale.try_into().ok()?)?)?;
        variables.push((variable, scale));
    }
    variables.sort_unstable();
    let size = layout.store_size(ty).filter(|&size| size.max(offset.unsigned_abs()) < FARTHEST)?;
    let alignment = layout.access_alignment(instruction, ty)?;
    let access =
        Access { id, instruction, pointer, ty, object: 0, offset, size, alignment, stretch: 0 };
    Some((Object { base, variables }, access))
}

/// An index as a variable and a constant that is added to it, both read as signed.
fn split_index<'a>(
    body: &'a Body,
    mut index: &'a Operand,
    index_bits: u64,
) -> Option<(ValueId, i64)> {
    const MOST_STEPS: usize = 4;
    let mut added = 0i64;
    for _ in 0..MOST_STEPS {
        let Some(step) = body
            .defining(index)
            .filter(|it| it.operands.first().is_some_and(|it| it.value().is_some()))
        else {
            break;
        };
        let has = |flag| step.flags.contains(flag);
        let constant = step.operands.get(1).and_then(|it| i64::try_from(it.integer()?).ok());
        let more = match step.opcode {
            Opcode::SExt => Some(0),
            Opcode::ZExt if has(Flag::Nneg) => Some(0),
            // A narrower sum could wrap where the address does not.
            Opcode::Add if has(Flag::Nsw) || step.ty.bits() >= Some(index_bits) => constant,
            Opcode::Or if has(Flag::Disjoint) => constant,
            _ => None,
        };
        let Some(more) = more else { break };
        (index, added) = (&step.operands[0], added.checked_add(more)?);
    }
    Some((index.value()?, added))
}

/// The alignment at `start`, from those of accesses to the same object that are all sure to run.
pub(super) fn alignment_at(start: i64, known: impl Iterator<Item = (i64, u64)>) -> u64 {
    let implied = known
        .map(|(offset, alignment)| alignment.min(1 << (offset - start).trailing_zeros().min(32)));
    implied.max().unwrap_or(1)
}

/// The struct that these accesses to one object lie in, and the offset at which it starts.
pub(super) fn enclosing_struct<'a>(
    layout: &Layout<'a>,
    accesses: &[Access<'a>],
) -> Option<(&'a Type, i64)> {
    accesses.iter().find_map(|access| {
        let field = layout.field(access.pointer)?;
        let start = access.offset.checked_sub_unsigned(field.offset)?;
        let end = start.checked_add_unsigned(layout.size(field.structure)?)?;
        let holds_all = accesses.iter().all(|it| start <= it.offset && it.end() <= end);
        holds_all.then_some((field.structure, start))
    })
}
