//! `load`, `store` and the intrinsics that fill and copy memory.

use ir::{Entity, Flag, Instruction, Key, MemoryKind, ModRef, Opcode, Type};
use itertools::Itertools;

use super::memory::{Change, same_object};
use super::pointer::UNKNOWN_TAG;
use super::world::by_cases;
use super::{Byte, Encoder, Gap, Pointer, Purpose, Result, Scalar, Value, World, unmodelled};
use crate::smt::{ChoiceKind, Op, Term};

/// The most bytes of one load, store or constant global.
pub(super) const MAX_BYTES: u64 = 4096;

pub struct Access<'a> {
    pub reach: Term<'a>,
    pub pointer: Pointer<'a>,
    pub length: Term<'a>,
    pub is_write: bool,
    /// A digest of its `!tbaa` or `!tbaa.struct`, which is the same in any module.
    pub ty: Option<u64>,
}

impl<'a> Access<'a> {
    pub fn is_at(&self, other: &Self) -> Term<'a> {
        let (p, q) = (self.pointer, other.pointer);
        same_object(p.object, q.object)
            & p.offset.equals(q.offset)
            & self.length.equals(other.length)
    }

    /// Whether both happen, and one writes a byte that the other touches.
    pub fn conflicts_with(&self, other: &Self) -> Term<'a> {
        let (p, q) = (self.pointer, other.pointer);
        let overlap =
            (p.offset - q.offset).below(other.length) | (q.offset - p.offset).below(self.length);
        let writes = self.reach.terms.truth(self.is_write || other.is_write);
        writes & self.reach & other.reach & same_object(p.object, q.object) & overlap
    }
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn change_memory(&mut self, change: Change<'a>) {
        self.state.memory = self.out.memory.change(self.state.memory, change);
    }

    pub(super) fn length(&self, bytes: u64) -> Term<'a> {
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
            Err(gap @ Gap::Construct(_)) => return Err(gap),
            _ => {
                let construct = format!("the value of `{}`", self.subject.name_of(key));
                self.out.doubts.push((self.terms.truth(true), construct));
                self.out.excused |= self.terms.truth(self.mode.purpose == Purpose::Refute);
            }
        }
        Ok(object)
    }

    pub(super) fn is_dereferenceable(
        &mut self,
        pointer: Pointer<'a>,
        length: Term<'a>,
    ) -> Term<'a> {
        let is_live = self.out.memory.is_live(self.world, self.state.memory, pointer.object);
        self.is_in_bounds(pointer, length) & (length.is(0) | is_live)
    }

    fn is_in_bounds(&self, pointer: Pointer<'a>, length: Term<'a>) -> Term<'a> {
        let size = self.world.size(pointer.object);
        let fits = length.at_most(size) & pointer.offset.at_most(size - length);
        let has_valid_null = self.terms.truth(self.subject.has_attribute("null_pointer_is_valid"));
        length.is(0) | fits & (has_valid_null | !pointer.object.is(0))
    }

    /// Checks an access to `length` bytes.
    pub(super) fn access(&mut self, pointer: Pointer<'a>, length: Term<'a>, is_write: bool) {
        let (terms, world, is_real) = (self.terms, self.world, !length.is(0));
        let is_dead = is_real & !self.out.memory.is_live(world, self.state.memory, pointer.object);
        let is_constant = is_real & !world.is_writable(pointer.object);
        // Since LLVM 22, what is read from an `alloca` outside its lifetime is merely poison.
        let is_spared = terms.truth(!is_write)
            & World::is_local(pointer.object)
            & !world.is_on_heap(pointer.object);
        self.maybe_undefined_if(is_dead & is_spared, "a read outside an `alloca`'s lifetime");
        self.undefined_if(
            !self.is_in_bounds(pointer, length)
                | is_dead & !is_spared
                | terms.truth(is_write) & is_constant,
        );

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
        let is_constant_global = by_cases(pointer.object, &mut |it| {
            terms.truth(world.object(it).is_some_and(|it| !it.is_writable))
        });
        self.undefined_if(is_shared & is_forbidden & !is_constant_global);
        if self.is_new_or_source(|subject| subject.memory_effects()) {
            self.maybe_undefined_if(is_shared & is_unknown & (argument | other), "`memory`");
        }
        let forbidding =
            if is_write { ["readnone", "readonly"] } else { ["readnone", "writeonly"] };
        let access =
            Access { reach: self.state.reach & is_real, pointer, length, is_write, ty: None };
        for (parameter, &tag) in self.subject.function().parameters.iter().zip(&world.tags) {
            let has = |name| parameter.attributes.iter().any(|it| it.is(name));
            if forbidding.into_iter().any(has) {
                self.undefined_if(is_real & pointer.tag.is(tag));
            }
            if has("noalias") {
                let clashes = self.out.accesses.iter().map(|earlier| clash(earlier, &access, tag));
                self.out.undefined |= terms.any(clashes);
            }
        }
        self.out.accesses.push(access);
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
        self.undefined_if(!is_aligned & self.terms.truth(size > 0));
        self.access(pointer, self.length(size), access.opcode == Opcode::Store);
        self.note_type(access)?;
        Ok((pointer, size))
    }

    pub(super) fn read(&mut self, pointer: Pointer<'a>, size: u64) -> Vec<Byte<'a>> {
        let cases = [pointer.object, pointer.offset].map(|it| it.as_op::<3>(&Op::Ite));
        // A load through a `select` of two pointers then looks like a `select` of two loads.
        if let [Some([condition, a, b]), Some([same, c, d])] = cases
            && condition == same
            && [a, b].iter().all(|it| it.as_op::<3>(&Op::Ite).is_none())
        {
            let [then, otherwise] = [(a, c), (b, d)]
                .map(|(object, offset)| self.read(Pointer { object, offset, ..pointer }, size));
            return then
                .into_iter()
                .zip(otherwise)
                .map(|(a, b)| Byte::select(condition, a, b))
                .collect();
        }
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
            self.may_escape(pointer);
            if World::is_private(at.object).is_ones() {
                self.kept_pointers.push(pointer);
            } else {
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

    /// As [`Self::escape`], where others may just as well never learn of the pointer.
    pub(super) fn may_escape(&mut self, pointer: Pointer<'a>) {
        if self.mode.purpose == Purpose::Prove {
            self.escape(pointer);
        }
    }

    /// Notes that other functions know a pointer's object from now on.
    pub(super) fn escape(&mut self, pointer: Pointer<'a>) {
        if !World::is_local(pointer.object).is_zero() {
            let object =
                self.pick_again(&[Scalar::defined(pointer.object)], ChoiceKind::Passed)[0].bits;
            self.change_memory(Change::Escape { object });
        }
    }

    /// `llvm.memset`, `llvm.memcpy` and `llvm.memmove`
    pub(super) fn transfer(
        &mut self,
        name: &str,
        call: &Instruction,
        arguments: &[Value<'a>],
    ) -> Result<()> {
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
        if !World::is_private(from.object).is_zero() && !World::is_private(at.object).is_ones() {
            for pointer in self.kept_pointers.clone() {
                self.lose_track(pointer, |_| true);
            }
        }
        self.change_memory(Change::Copy { at, length, from });
        self.note_fields(call, at, length)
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
}

/// Whether two accesses break the `noalias` of the parameter with this tag.
fn clash<'a>(a: &Access<'a>, b: &Access<'a>, tag: u32) -> Term<'a> {
    let (p, q) = (a.pointer, b.pointer);
    let only =
        |p: Pointer<'a>, q: Pointer<'a>| p.tag.is(tag) & !q.tag.is(tag) & !q.tag.is(UNKNOWN_TAG);
    let may_clash = only(p, q) | only(q, p);
    if may_clash.is_zero() { may_clash } else { may_clash & a.conflicts_with(b) }
}
