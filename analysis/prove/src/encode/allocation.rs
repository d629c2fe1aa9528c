//! The objects that a function makes and ends: `alloca`, `byval`, lifetimes, `malloc` and `free`.

use ir::{Instruction, InstructionId, Key, Opcode, Operand, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::memory::Change;
use super::world::{Name, Object};
use super::{Byte, Encoder, Pointer, Result, Scalar, Value, library, unmodelled};
use crate::Subject;
use crate::smt::{ChoiceKind, Op, Side, Term};

/// The most that `malloc` is taken to align to.
const HEAP_ALIGNMENT: u64 = 8;

/// One run of an `alloca` or a `malloc`.
pub struct Allocation<'a> {
    pub instruction: InstructionId,
    pub reach: Term<'a>,
    pub object: Term<'a>,
}

/// For each allocation whose address may leave its function: the one that it is named by, and the
/// alignment of the two.
pub(super) struct Escaping(FxHashMap<(Side, InstructionId), ((Side, InstructionId), u64)>);

impl Escaping {
    /// Pairs the allocations of the two functions by name, and then in order.
    pub(super) fn new(subjects: [Subject; 2]) -> Self {
        let [mut sources, mut targets] = subjects.map(escaping_allocas);
        let mut found = FxHashMap::default();
        for by_name in [true, false] {
            sources.retain(|source| {
                let is_alike = |it: &Alloca| {
                    it.opcode == source.opcode
                        && it.size == source.size
                        && it.alignment >= source.alignment
                        && (!by_name || it.name == source.name)
                };
                let Some(target) = targets.iter().position(is_alike).map(|at| targets.remove(at))
                else {
                    return true;
                };
                let shared = ((Side::Source, source.id), target.alignment);
                found.extend([
                    ((Side::Source, source.id), shared),
                    ((Side::Target, target.id), shared),
                ]);
                false
            });
        }
        for (side, alone) in [(Side::Source, sources), (Side::Target, targets)] {
            found.extend(alone.iter().map(|it| ((side, it.id), ((side, it.id), it.alignment))));
        }
        Self(found)
    }
}

struct Alloca {
    id: InstructionId,
    name: Key,
    opcode: Opcode,
    /// The size, if it is constant.
    size: Option<u64>,
    alignment: u64,
}

fn alloca_alignment(subject: Subject, alloca: &Instruction) -> u64 {
    let (sizes, ty) = (subject.sizes(), alloca.written_type());
    alloca.alignment.or(sizes.preferred_alignment(ty)).or(sizes.alignment(ty)).unwrap_or(1).max(1)
}

fn escaping_allocas(subject: Subject) -> Vec<Alloca> {
    use Opcode::*;
    let body = subject.body();
    let mut pending = Vec::new();
    for user in body.instructions.iter() {
        let keeps_nothing = subject.callee_name(user).is_some_and(|name| {
            name == "free" && library::is_builtin(subject, user)
                || ["llvm.lifetime.", "llvm.memset.", "llvm.memcpy.", "llvm.memmove."]
                    .iter()
                    .any(|it| name.starts_with(it))
        });
        pending.extend(match user.opcode {
            GetElementPtr | BitCast | Select | Phi | Freeze | Load | ICmp => &[],
            Store => &user.operands[..1],
            _ if keeps_nothing => &[],
            _ => &user.operands[..],
        });
    }
    let mut escaping = FxHashSet::<ValueId>::default();
    while let Some(operand) = pending.pop() {
        if operand.value().is_some_and(|value| escaping.insert(value)) {
            let derived = body
                .defining(operand)
                .filter(|it| matches!(it.opcode, GetElementPtr | BitCast | Select | Phi | Freeze));
            pending.extend(derived.into_iter().flat_map(|it| it.operands.iter()));
        }
    }
    let is_malloc =
        |it: &Instruction| matches!(subject.callee_name(it).as_deref(), Some("malloc" | "calloc"));
    let allocas =
        body.instructions.entries().filter(|(_, it)| it.opcode == Alloca || is_malloc(it));
    let allocas = allocas.filter_map(|(id, alloca)| {
        let name = body[alloca.result.filter(|it| escaping.contains(it))?].name.key;
        if alloca.opcode == Call {
            return Some(self::Alloca { id, name, opcode: Call, size: None, alignment: 1 });
        }
        let count = alloca.operands.first().map_or(Some(1), |it| u64::try_from(it.integer()?).ok());
        let size = subject
            .sizes()
            .size(alloca.written_type())
            .zip(count)
            .and_then(|(a, b)| a.checked_mul(b));
        Some(self::Alloca {
            id,
            name,
            opcode: Alloca,
            size,
            alignment: alloca_alignment(subject, alloca),
        })
    });
    allocas.collect()
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn alloca(
        &mut self,
        id: InstructionId,
        alloca: &Instruction,
        operands: &[Value<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        self.leaves(&alloca.ty)?;
        if let Some(flag) = alloca.flags.iter().next() {
            return unmodelled(format!("`{}`", flag.name()));
        }
        let element = Scalar::defined(self.length(self.size(alloca.written_type())?));
        let (size, is_huge) = self.total_size(operands.iter().map(|it| it[0]).chain([element]));
        // No stack has room for this.
        self.out.excused |= self.state.reach & is_huge;
        let object = self.allocate(id, size, alloca_alignment(self.subject, alloca))?;
        let starts_it = |call: &'a Instruction| {
            self.subject
                .callee_name(call)
                .is_some_and(|name| name.starts_with("llvm.lifetime.start"))
                && call
                    .arguments()
                    .last()
                    .is_some_and(|it| self.base_of(it).value() == alloca.result)
        };
        if self.body.instructions.iter().any(starts_it) {
            self.change_memory(Change::Lifetime { object, is_live: false });
        }
        Ok(vec![Scalar::defined(Pointer::start_of(object, self.world).pack())])
    }

    /// `malloc` or `calloc`, which may fail.
    pub(super) fn malloc(
        &mut self,
        id: InstructionId,
        factors: &[Scalar<'a>],
        is_zeroed: bool,
    ) -> Result<Scalar<'a>> {
        let (length, is_huge) = self.total_size(factors.iter().copied());
        let alignment = length.small().map_or(1, |size| 1 << size.clamp(1, HEAP_ALIGNMENT).ilog2());
        let at = Pointer::start_of(self.allocate(id, length, alignment)?, self.world);
        if is_zeroed {
            let byte = Byte::plain(Scalar::defined(self.terms.number(0, 8)));
            self.change_memory(Change::Fill { at, length, byte });
        }
        // Were it always free to fail, a source that does not test the result would allow anything.
        let is_short = self.world.is_memory_short();
        let fails = is_huge | is_short & self.choose(ChoiceKind::Frozen, length, 1);
        Ok(Scalar::defined(fails.select(at.pack().like(0), at.pack())))
    }

    pub(super) fn free(&mut self, pointer: Scalar<'a>) {
        let (pointer, world) = (Pointer::unpack(self.require_defined(pointer)), self.world);
        let is_null = self.is_null(pointer);
        let is_live = self.out.memory.is_live(world, self.state.memory, pointer.object);
        self.undefined_if(
            !is_null & !(is_live & pointer.offset.is(0) & world.is_on_heap(pointer.object)),
        );
        self.lose_track(pointer, |promise| !promise.contains("capture"));
        if self.subject.has_attribute("nofree")
            && self.is_new_or_source(|it| it.has_attribute("nofree"))
        {
            self.maybe_undefined_if(!is_null & !super::World::is_local(pointer.object), "`nofree`");
        }
        let freed = self
            .out
            .memory
            .change(self.state.memory, Change::Lifetime { object: pointer.object, is_live: false });
        self.state.memory = self.out.memory.merge(is_null, self.state.memory, freed);
    }

    /// The product of some counts, and whether that is too large for an object.
    fn total_size(&mut self, factors: impl Iterator<Item = Scalar<'a>>) -> (Term<'a>, Term<'a>) {
        let (mut size, mut is_huge) = (self.length(1), self.terms.truth(false));
        let width = size.width();
        for factor in factors {
            let factor = self.require_defined(factor);
            let (narrow, wide) =
                (factor.resize(width, false), factor.resize(factor.width().max(width), false));
            is_huge |= !wide.fits(width, false) | size.overflows(&Op::Mul, narrow, false);
            size = size * narrow;
        }
        (size.extract(0, width - 1).resize(width, false), is_huge | size.sign())
    }

    fn allocate(
        &mut self,
        instruction: InstructionId,
        size: Term<'a>,
        own_alignment: u64,
    ) -> Result<Term<'a>> {
        let run =
            self.out.allocations.iter().filter(|it| it.instruction == instruction).count() as u32;
        let shared = self.world.escaping.0.get(&(self.side, instruction)).copied();
        let ((side, named_by), alignment) = shared.unwrap_or(((self.side, instruction), 1));
        let object = Object {
            is_on_heap: self.body[instruction].opcode == Opcode::Call,
            ..local(Name::Allocation(side, named_by, run, size), size, alignment.max(own_alignment))
        };
        let object = self.world.add(object, shared.is_none())?;
        self.out.allocations.push(Allocation { instruction, reach: self.state.reach, object });
        Ok(object)
    }

    /// The pointer that casts and offsets start from.
    fn base_of(&self, mut pointer: &'a Operand) -> &'a Operand {
        let is_step =
            |it: &&Instruction| matches!(it.opcode, Opcode::BitCast | Opcode::GetElementPtr);
        // In unreachable code, steps may go round in a circle.
        for _ in 0..self.body.instructions.len() {
            let Some(step) = self.body.defining(pointer).filter(is_step) else { break };
            pointer = &step.operands[0];
        }
        pointer
    }

    /// The copy that the `byval` parameter at `index` points to.
    pub(super) fn copy_argument(
        &mut self,
        index: usize,
        from: Scalar<'a>,
        ty: &Type,
        alignment: Option<u64>,
    ) -> Result<Scalar<'a>> {
        let (from, length) =
            (Pointer::unpack(self.require_defined(from)), self.length(self.size(ty)?));
        let is_valid = self.is_dereferenceable(from, length);
        self.undefined_if(!is_valid);
        let alignment = alignment.or(self.sizes.alignment(ty)).unwrap_or(1);
        let object = self.world.add(local(Name::Copy(index), length, alignment), false)?;
        let at = Pointer { tag: from.tag, ..Pointer::start_of(object, self.world) };
        self.change_memory(Change::Copy { at, length, from });
        Ok(Scalar::defined(at.pack()))
    }

    /// `llvm.lifetime.start` and `llvm.lifetime.end`
    pub(super) fn lifetime(&mut self, pointer: Scalar<'a>, is_live: bool) -> Result<()> {
        let (start, is_poison) = (Pointer::unpack(pointer.bits), pointer.poison.is_ones());
        let is_alloca = self
            .world
            .object(start.object)
            .is_some_and(|it| matches!(it.name, Name::Allocation(..)) && !it.is_on_heap);
        if is_alloca && start.offset.is_zero() {
            self.change_memory(Change::Lifetime { object: start.object, is_live });
        } else if !is_poison {
            return unmodelled("the lifetime of what is no `alloca`");
        }
        Ok(())
    }
}

fn local<'a>(name: Name<'a>, size: Term<'a>, alignment: u64) -> Object<'a> {
    Object {
        name,
        size,
        may_be_larger: false,
        may_be_merged: false,
        alignment,
        is_writable: true,
        is_on_heap: false,
    }
}
