//! `alloca`, `load`, `store` and the intrinsics on memory.

use ir::{
    AttachmentKind, Entity, Flag, Instruction, InstructionId, Key, MemoryKind, ModRef, Opcode,
    StructBodies, Type, ValueId,
};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::memory::{Change, same_object};
use super::pointer::{OBJECT_BITS, TAG_BITS, UNKNOWN_TAG};
use super::vector::join;
use super::world::{Name, Object};
use super::{Byte, Encoder, Gap, Pointer, Result, Scalar, Value, World, unmodelled};
use crate::Subject;
use crate::smt::{ChoiceKind, Op, Side, Term};

/// The most bytes of one load, store or constant global.
const MAX_BYTES: u64 = 4096;

/// An access that `noalias` is checked against.
pub(super) struct Access<'a> {
    reach: Term<'a>,
    pointer: Pointer<'a>,
    length: Term<'a>,
    is_write: bool,
}

/// For each `alloca` whose address may leave its function: the one that it is named by, and the
/// alignment of the two.
pub(super) struct Escaping(FxHashMap<(Side, InstructionId), ((Side, InstructionId), u64)>);

impl Escaping {
    /// Pairs the `alloca`s of the two functions by name, and then in order.
    pub(super) fn new(subjects: [Subject; 2]) -> Self {
        let [mut sources, mut targets] = subjects.map(escaping_allocas);
        let mut found = FxHashMap::default();
        for by_name in [true, false] {
            sources.retain(|source| {
                let is_alike = |it: &Alloca| {
                    it.size == source.size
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
        let is_lifetime = subject.callee_name(user).is_some_and(|name| {
            ["llvm.lifetime.", "llvm.memset.", "llvm.memcpy.", "llvm.memmove."]
                .iter()
                .any(|it| name.starts_with(it))
        });
        pending.extend(match user.opcode {
            GetElementPtr | BitCast | Select | Phi | Freeze | Load | ICmp => &[],
            Store => &user.operands[..1],
            _ if is_lifetime => &[],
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
    let allocas = body.instructions.entries().filter(|(_, it)| it.opcode == Alloca);
    let allocas = allocas.filter_map(|(id, alloca)| {
        let name = body[alloca.result.filter(|it| escaping.contains(it))?].name.key;
        let count = alloca.operands.first().map_or(Some(1), |it| u64::try_from(it.integer()?).ok());
        let size = subject
            .sizes()
            .size(alloca.written_type())
            .zip(count)
            .and_then(|(a, b)| a.checked_mul(b));
        Some(self::Alloca { id, name, size, alignment: alloca_alignment(subject, alloca) })
    });
    allocas.collect()
}

impl<'a> Encoder<'a, '_> {
    fn change_memory(&mut self, change: Change<'a>) {
        self.state.memory = self.out.memory.change(self.state.memory, change);
    }

    fn length(&self, bytes: u64) -> Term<'a> {
        self.terms.number(bytes, self.world.pointer_bits)
    }

    /// The number of a global, whose bytes are known from now on if it is constant.
    pub(super) fn global(&mut self, key: Key) -> Result<Term<'a>> {
        let object = self.world.global(key)?;
        let item = self.subject.module.lookup(key).map(|item| item.item());
        let Some(Entity::Variable(variable)) = item.map(|item| &item.entity) else {
            return Ok(object);
        };
        let Some(value) = variable.initializer.as_ref().filter(|_| variable.is_constant) else {
            return Ok(object);
        };
        if self.out.memory.constants.contains_key(&object) {
            return Ok(object);
        }
        // A constant may hold its own address.
        self.out.memory.constants.insert(object, [].into());
        let is_final =
            !variable.symbol.linkage.is_replaceable() && !variable.is_externally_initialized;
        match self.constant(value).and_then(|scalars| self.bytes_of(&value.ty, &scalars)) {
            Ok(bytes) if is_final => _ = self.out.memory.constants.insert(object, bytes.into()),
            _ => {
                let construct = format!("the value of `{}`", self.subject.name_of(key));
                self.out.doubts.push((self.terms.truth(true), construct));
                self.out.excused |= self.terms.truth(self.mode.purpose == super::Purpose::Refute);
            }
        }
        Ok(object)
    }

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
        let mut size = self.length(self.size(alloca.written_type())?);
        if let Some(count) = operands.first() {
            let count = self.require_defined(count[0]);
            let narrow = count.resize(size.width(), false);
            let is_cut =
                !count.resize(count.width().max(size.width()), false).fits(size.width(), false);
            // No stack has room for this.
            let is_huge = is_cut | narrow.overflows(&Op::Mul, size, false) | (narrow * size).sign();
            self.out.excused |= self.state.reach & is_huge;
            size = narrow * size;
        }
        let size = size.extract(0, size.width() - 1).resize(size.width(), false);
        let run = *self.allocations.entry(id).and_modify(|runs| *runs += 1).or_default();
        let shared = self.world.escaping.0.get(&(self.side, id)).copied();
        let ((side, named_by), alignment) =
            shared.unwrap_or(((self.side, id), alloca_alignment(self.subject, alloca)));
        let object = self.local_object(
            Name::Stack(side, named_by, run, size),
            size,
            alignment,
            shared.is_none(),
        )?;
        let starts_it = |call: &Instruction| {
            self.subject
                .callee_name(call)
                .is_some_and(|name| name.starts_with("llvm.lifetime.start"))
                && call.arguments().last().is_some_and(|it| it.value() == alloca.result)
        };
        if self.body.instructions.iter().any(starts_it) {
            self.change_memory(Change::Lifetime { object, is_live: false });
        }
        Ok(vec![Scalar::defined(Pointer::start_of(object, self.world).pack())])
    }

    fn local_object(
        &self,
        name: Name<'a>,
        size: Term<'a>,
        alignment: u64,
        is_private: bool,
    ) -> Result<Term<'a>> {
        let object = Object {
            name,
            size,
            may_be_larger: false,
            may_be_merged: false,
            alignment,
            is_writable: true,
        };
        self.world.add(object, is_private)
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
        let object = self.local_object(Name::Copy(index), length, alignment, false)?;
        let at = Pointer { tag: from.tag, ..Pointer::start_of(object, self.world) };
        self.change_memory(Change::Copy { at, length, from });
        Ok(Scalar::defined(at.pack()))
    }

    pub(super) fn is_dereferenceable(
        &mut self,
        pointer: Pointer<'a>,
        length: Term<'a>,
    ) -> Term<'a> {
        let size = self.world.size(pointer.object);
        let fits = length.at_most(size) & pointer.offset.at_most(size - length);
        let is_allowed = self.terms.truth(self.subject.has_attribute("null_pointer_is_valid"))
            | !pointer.object.is(0);
        length.is(0)
            | fits
                & is_allowed
                & self.out.memory.is_live(self.world, self.state.memory, pointer.object)
    }

    /// Checks an access to `length` bytes.
    pub(super) fn access(&mut self, pointer: Pointer<'a>, length: Term<'a>, is_write: bool) {
        let (terms, world, is_real) = (self.terms, self.world, !length.is(0));
        let is_valid = self.is_dereferenceable(pointer, length);
        let is_constant = !world.is_writable(pointer.object);
        self.undefined_if(!is_valid | terms.truth(is_write) & is_real & is_constant);

        let effects = self.subject.memory_effects();
        let forbids = |access: ModRef| {
            terms.truth(!if is_write {
                access.may_write()
            } else {
                matches!(access, ModRef::Read | ModRef::ReadWrite)
            })
        };
        let [argument, other] =
            [MemoryKind::Argument, MemoryKind::Other].map(|it| forbids(effects.on(it)));
        let is_unknown = pointer.tag.is(UNKNOWN_TAG);
        let is_shared = is_real & !World::is_local(pointer.object);
        let is_forbidden =
            is_unknown.select(argument & other, pointer.tag.is(0).select(other, argument));
        // Nothing can tell that a constant is read.
        let is_constant_global = super::world::by_cases(pointer.object, &mut |it| {
            terms.truth(world.object(it).is_some_and(|it| !it.is_writable))
        });
        self.undefined_if(is_shared & is_forbidden & !is_constant_global);
        if self.is_new_or_source(|subject| subject.memory_effects()) {
            self.maybe_undefined_if(is_shared & is_unknown & (argument | other), "`memory`");
        }
        let forbidding =
            if is_write { ["readnone", "readonly"] } else { ["readnone", "writeonly"] };
        let access = Access { reach: self.state.reach & is_real, pointer, length, is_write };
        for (parameter, &tag) in self.subject.function().parameters.iter().zip(&world.tags) {
            let has = |name| parameter.attributes.iter().any(|it| it.is(name));
            if forbidding.into_iter().any(has) {
                self.undefined_if(is_real & pointer.tag.is(tag));
            }
            if has("noalias") {
                let clashes = self.accesses.iter().map(|earlier| clash(earlier, &access, tag));
                self.out.undefined |= terms.any(clashes);
            }
        }
        self.accesses.push(access);
    }

    /// The address of a load or a store, once it is checked.
    fn address(
        &mut self,
        access: &Instruction,
        pointer: Scalar<'a>,
        ty: &Type,
    ) -> Result<(Pointer<'a>, u64)> {
        if let Some(flag) =
            access.flags.iter().find(|&it| matches!(it, Flag::Volatile | Flag::Atomic))
        {
            return unmodelled(format!("`{} {}`", access.opcode.name(), flag.name()));
        }
        let size = self.sizes.store_size(ty).filter(|&size| size <= MAX_BYTES).ok_or(Gap::Size)?;
        let pointer = Pointer::unpack(self.require_defined(pointer));
        let is_aligned =
            self.is_aligned(pointer, self.sizes.access_alignment(access, ty).unwrap_or(1));
        if size == 0 {
            return unmodelled("an access to no bytes");
        }
        self.undefined_if(!is_aligned);
        self.access(pointer, self.length(size), access.opcode == Opcode::Store);
        self.doubt_aliasing_metadata(access);
        Ok((pointer, size))
    }

    pub(super) fn doubt_aliasing_metadata(&mut self, access: &Instruction) {
        use AttachmentKind::*;
        for kind in [Tbaa, TbaaStruct, NoAlias, InvariantLoad, InvariantGroup, Captures] {
            if access.attachment(kind).is_some() {
                self.maybe_undefined_if(self.terms.truth(true), format!("`!{kind}`"));
            }
        }
    }

    pub(super) fn read(&mut self, pointer: Pointer<'a>, size: u64) -> Vec<Byte<'a>> {
        let locations =
            (0..size).map(|index| (pointer.object, pointer.offset.plus(index))).collect_vec();
        self.out.memory.observe(self.world, self.state.memory, &locations)
    }

    pub(super) fn load(
        &mut self,
        load: &Instruction,
        pointer: &[Scalar<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        let (pointer, size) = self.address(load, pointer[0], &load.ty)?;
        let bytes = self.read(pointer, size);
        let value = self.value_of(&load.ty, &bytes)?;
        self.apply_metadata(load, value)
    }

    pub(super) fn store(
        &mut self,
        store: &Instruction,
        value: &[Scalar<'a>],
        pointer: &[Scalar<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        let ty = &store.operands[0].ty;
        let (at, _) = self.address(store, pointer[0], ty)?;
        for pointer in self.pointers_in(ty, value)? {
            self.escape(pointer);
            if !World::is_private(at.object).is_ones() {
                self.lose_track(pointer, |_| true);
            }
        }
        let bytes = self.bytes_of(ty, value)?;
        self.change_memory(Change::Store { at, bytes });
        Ok(Vec::new())
    }

    pub(super) fn pointers_in(&self, ty: &Type, value: &[Scalar<'a>]) -> Result<Vec<Pointer<'a>>> {
        let pointers =
            self.leaves(ty)?.into_iter().zip(value).filter(|(leaf, _)| leaf.is_pointer());
        Ok(pointers.map(|(_, scalar)| Pointer::unpack(scalar.bits)).collect())
    }

    /// Notes that other functions may know a pointer's object from now on.
    pub(super) fn escape(&mut self, pointer: Pointer<'a>) {
        if !World::is_local(pointer.object).is_zero() {
            let object =
                self.pick_again(&[Scalar::defined(pointer.object)], ChoiceKind::Passed)[0].bits;
            self.change_memory(Change::Escape { object });
        }
    }

    /// The parts of an aggregate, each with its offset.
    fn parts(&self, ty: &Type) -> Result<Vec<(usize, Type)>> {
        if let Type::Array(array) = ty {
            let size = self.size(&array.element)?;
            return Ok((0..array.count)
                .map(|it| ((it * size) as usize, array.element.clone()))
                .collect());
        }
        let fields = self.subject.module.environment().fields(ty);
        let (Some(layout), Some(fields)) = (self.sizes.structure(ty), fields) else {
            return unmodelled(format!("the layout of `{ty}`"));
        };
        Ok(layout.offsets.iter().map(|&it| it as usize).zip(fields.types.iter().cloned()).collect())
    }

    fn bytes_of(&mut self, ty: &Type, value: &[Scalar<'a>]) -> Result<Vec<Byte<'a>>> {
        if ty.is_aggregate() {
            let size = Some(self.size(ty)?).filter(|&size| size <= MAX_BYTES).ok_or(Gap::Size)?;
            let (mut bytes, mut rest) = (Vec::new(), value);
            for (offset, part) in self.parts(ty)? {
                let own;
                (own, rest) = rest.split_at(self.leaves(&part)?.len());
                bytes.resize_with(offset, || self.out.memory.uninitialized());
                bytes.extend(self.bytes_of(&part, own)?);
            }
            bytes.resize_with(size as usize, || self.out.memory.uninitialized());
            return Ok(bytes);
        }
        if ty.scalar().is_pointer() {
            let lanes = value.iter().flat_map(|&lane| {
                let pointer = Pointer::unpack(lane.bits);
                let bytes =
                    self.regroup(&[Scalar { bits: self.world.address(pointer), ..lane }], 8);
                bytes.into_iter().map(move |value| Byte { value, provenance: pointer.provenance() })
            });
            return Ok(lanes.collect());
        }
        let mut lanes = value.to_vec();
        let width = lanes[0].bits.width();
        if !width.is_multiple_of(8) {
            self.require_even_poison(ty, &lanes)?;
            let total = width * lanes.len() as u32;
            lanes = self.regroup(&lanes, total);
            if let padding @ 1.. = total.next_multiple_of(8) - total {
                lanes[0].bits = self.terms.input("padding", &[], padding).concat(lanes[0].bits);
            }
        }
        Ok(self.regroup(&lanes, 8).into_iter().map(Byte::plain).collect())
    }

    /// A byte is poison as a whole, which will not do for lanes that share one.
    fn require_even_poison(&self, ty: &Type, lanes: &[Scalar]) -> Result<()> {
        if lanes.iter().map(|it| it.poison).all_equal() {
            return Ok(());
        }
        unmodelled(format!("poison in a `{ty}` in memory"))
    }

    fn value_of(&mut self, ty: &Type, bytes: &[Byte<'a>]) -> Result<Vec<Scalar<'a>>> {
        if ty.is_aggregate() {
            let mut value = Vec::new();
            for (offset, part) in self.parts(ty)? {
                let size = self.sizes.store_size(&part).ok_or(Gap::Size)? as usize;
                value.extend(self.value_of(&part, &bytes[offset..offset + size])?);
            }
            return Ok(value);
        }
        let leaves = self.leaves(ty)?;
        if leaves[0].is_pointer() {
            return Ok(bytes
                .chunks(bytes.len() / leaves.len())
                .map(|it| self.pointer_from(it))
                .collect());
        }
        self.expect_plain(bytes);
        let (width, mut lanes) =
            (self.world.width(&leaves[0]), bytes.iter().map(|it| it.value).collect_vec());
        if !width.is_multiple_of(8) {
            lanes = self.regroup(&lanes, 8 * bytes.len() as u32);
            lanes[0].bits = lanes[0].bits.extract(0, width * leaves.len() as u32);
            if leaves.len() > 1 && !lanes[0].poison.is_constant() {
                return unmodelled(format!("poison in a `{ty}` in memory"));
            }
        }
        Ok(self.regroup(&lanes, width))
    }

    pub(super) fn expect_plain(&mut self, bytes: &[Byte<'a>]) {
        let has_pointer =
            self.terms.any(bytes.iter().map(|it| !it.value.poison & !it.object().is(0)));
        self.inexact_if(has_pointer, "reading a pointer as a number");
    }

    fn pointer_from(&mut self, bytes: &[Byte<'a>]) -> Scalar<'a> {
        let address = self
            .regroup(&bytes.iter().map(|it| it.value).collect_vec(), self.world.pointer_bits)[0];
        let first = bytes[0].provenance;
        let is_whole = self.terms.all(bytes.iter().map(|it| it.provenance.equals(first)));
        let provenance = is_whole.select(first, first.like(0));
        let (tag, object) =
            (provenance.extract(OBJECT_BITS, TAG_BITS), provenance.extract(0, OBJECT_BITS));
        let is_number = !address.poison & (!is_whole | object.is(0) & !address.bits.is(0));
        self.inexact_if(is_number, "reading a number as a pointer");
        self.out.memory.loaded_objects.push(object);
        let offset = address.bits - self.world.base(object);
        Scalar { bits: join([offset, tag.concat(object)].into_iter()), ..address }
    }

    /// `llvm.memset`, `llvm.memcpy` and `llvm.memmove`
    pub(super) fn transfer(&mut self, name: &str, arguments: &[Value<'a>]) -> Result<()> {
        let [to, source, length, is_volatile] = arguments else {
            return unmodelled(format!("this form of `llvm.{name}`"));
        };
        if !is_volatile[0].bits.is_zero() {
            return unmodelled(format!("a volatile `llvm.{name}`"));
        }
        let wide = self.require_defined(length[0]);
        let length = wide.resize(self.world.pointer_bits, false);
        self.undefined_if(!length.resize(wide.width(), false).equals(wide));
        let at = self.range(to[0], length, true);
        if name == "memset" {
            self.change_memory(Change::Fill { at, length, byte: Byte::plain(source[0]) });
            return Ok(());
        }
        let from = self.range(source[0], length, false);
        if name == "memcpy" {
            let overlaps =
                (at.offset - from.offset).below(length) | (from.offset - at.offset).below(length);
            self.undefined_if(
                same_object(at.object, from.object) & overlaps & !at.offset.equals(from.offset),
            );
        }
        self.change_memory(Change::Copy { at, length, from });
        Ok(())
    }

    /// Checks an access to a range, whose pointer may be anything if the range is empty.
    pub(super) fn range(
        &mut self,
        pointer: Scalar<'a>,
        length: Term<'a>,
        is_write: bool,
    ) -> Pointer<'a> {
        let reach = self.state.reach;
        self.state.reach = reach & !length.is(0);
        let pointer = Pointer::unpack(self.require_defined(pointer));
        self.state.reach = reach;
        self.access(pointer, length, is_write);
        pointer
    }

    /// `llvm.lifetime.start` and `llvm.lifetime.end`
    pub(super) fn lifetime(
        &mut self,
        call: &Instruction,
        pointer: Scalar<'a>,
        is_live: bool,
    ) -> Result<()> {
        let operand = call.arguments().last();
        if operand
            .and_then(|it| self.body.defining(it))
            .is_some_and(|it| it.opcode == Opcode::Alloca)
        {
            self.change_memory(Change::Lifetime {
                object: Pointer::unpack(pointer.bits).object,
                is_live,
            });
        } else if !pointer.poison.is_ones() {
            return unmodelled("the lifetime of what is no `alloca`");
        }
        Ok(())
    }
}

/// Whether two accesses break the `noalias` of the parameter with this tag.
fn clash<'a>(a: &Access<'a>, b: &Access<'a>, tag: u32) -> Term<'a> {
    let (p, q) = (a.pointer, b.pointer);
    let only =
        |p: Pointer<'a>, q: Pointer<'a>| p.tag.is(tag) & !q.tag.is(tag) & !q.tag.is(UNKNOWN_TAG);
    let may_clash = p.tag.terms.truth(a.is_write || b.is_write) & (only(p, q) | only(q, p));
    if may_clash.is_zero() {
        return may_clash;
    }
    let overlap = (p.offset - q.offset).below(b.length) | (q.offset - p.offset).below(a.length);
    may_clash & a.reach & b.reach & same_object(p.object, q.object) & overlap
}
