//! Pointers: `getelementptr`, comparisons and casts.

use ir::{Flag, Opcode, Operation, StructBodies, Type};

use super::{Encoder, Result, Scalar, World, unmodelled};
use crate::smt::{Op, Side, Term};

pub(super) const TAG_BITS: u32 = 8;
pub(super) const OBJECT_BITS: u32 = 16;
/// The tag of a pointer that may be based on any parameter.
pub(super) const UNKNOWN_TAG: u32 = 255;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pointer<'a> {
    /// One more than the position of the parameter that the pointer is based on, if that has
    /// attributes for which it matters. Otherwise 0.
    pub tag: Term<'a>,
    /// The object's number. That of `null` is 0.
    pub object: Term<'a>,
    pub offset: Term<'a>,
}

impl<'a> Pointer<'a> {
    pub fn start_of(object: Term<'a>, world: &World<'a>) -> Self {
        let zero = |width| world.terms.number(0, width);
        Self { tag: zero(TAG_BITS), object, offset: zero(world.pointer_bits) }
    }

    pub fn unpack(bits: Term<'a>) -> Self {
        let width = bits.width() - TAG_BITS - OBJECT_BITS;
        Self {
            tag: bits.extract(width + OBJECT_BITS, TAG_BITS),
            object: bits.extract(width, OBJECT_BITS),
            offset: bits.extract(0, width),
        }
    }

    pub fn pack(self) -> Term<'a> {
        self.provenance().concat(self.offset)
    }

    pub fn provenance(self) -> Term<'a> {
        self.tag.concat(self.object)
    }
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn element_pointer(
        &mut self,
        operation: &Operation,
        operands: &[Scalar<'a>],
    ) -> Result<Scalar<'a>> {
        let has = |flag| operation.flags.contains(flag);
        let (is_in_bounds, world) = (has(Flag::InBounds), self.world);
        let wraps = [(is_in_bounds || has(Flag::Nusw), true), (has(Flag::Nuw), false)];
        let signs = wraps.into_iter().filter(|it| it.0).map(|(_, is_signed)| is_signed);
        let start = Pointer::unpack(operands[0].bits);
        let is_outside = |offset| world.size(start.object).below(offset);
        let (mut total, mut broken) = (start.offset.like(0), self.terms.truth(false));
        let mut leaves = is_outside(start.offset);
        for (index, scale) in self.offsets(operation, &operands[1..])? {
            let narrow = index.resize(world.pointer_bits, true);
            let step = narrow * scale;
            let address = world.address(Pointer { offset: start.offset + total, ..start });
            for is_signed in signs.clone() {
                if index.width() > world.pointer_bits {
                    broken |= !index.fits(world.pointer_bits, is_signed);
                }
                broken |= narrow.overflows(&Op::Mul, scale, is_signed);
                broken |= total.overflows(&Op::Add, step, is_signed);
                // Within an object no address wraps, unless it goes back where it may not.
                let goes_back = step.sign();
                broken |= match (is_in_bounds, is_signed) {
                    (true, _) => self.terms.truth(!is_signed) & goes_back,
                    (_, true) => address.overflows(&Op::Add, step, false) ^ goes_back,
                    (_, false) => address.overflows(&Op::Add, step, false),
                };
                if !is_in_bounds {
                    self.observe_address(start, !step.is(0));
                }
            }
            total = total + step;
            leaves |= is_outside(start.offset + total);
        }
        if is_in_bounds {
            broken |= leaves & !self.terms.all(operands[1..].iter().map(|index| index.bits.is(0)));
        }
        let bits = Pointer { offset: start.offset + total, ..start }.pack();
        Ok(Scalar::from(bits, operands).poison_if(broken))
    }

    /// What each index adds to the address, as a count and a size.
    fn offsets(
        &self,
        operation: &Operation,
        indices: &[Scalar<'a>],
    ) -> Result<Vec<(Term<'a>, Term<'a>)>> {
        let number = |value: u64| self.terms.number(value, self.world.pointer_bits);
        let (mut ty, mut offsets) = (operation.written_type(), Vec::new());
        for (position, index) in indices.iter().enumerate() {
            let fields = self.subject.module.environment().fields(ty).filter(|_| position > 0);
            if let Some(fields) = fields {
                let (Some(layout), Some(field)) = (self.sizes.structure(ty), index.bits.small())
                else {
                    return unmodelled(format!("the layout of `{ty}`"));
                };
                offsets.push((number(layout.offsets[field as usize]), number(1)));
                ty = &fields.types[field as usize];
                continue;
            }
            ty = match ty {
                _ if position == 0 => ty,
                Type::Array(array) => &array.element,
                Type::Vector(vector)
                    if self.sizes.bits(&vector.element)
                        == Some(8 * self.size(&vector.element)?) =>
                {
                    &vector.element
                }
                _ => return unmodelled(format!("an index into `{ty}`")),
            };
            offsets.push((index.bits, number(self.size(ty)?)));
        }
        Ok(offsets)
    }

    pub(super) fn size(&self, ty: &Type) -> Result<u64> {
        self.sizes.size(ty).map_or_else(|| unmodelled(format!("the size of `{ty}`")), Ok)
    }

    /// Two numbers that compare as the pointers do.
    pub(super) fn compared_addresses(
        &mut self,
        pointers: [Term<'a>; 2],
        is_equality: bool,
    ) -> [Term<'a>; 2] {
        let ([a, b], world) = (pointers.map(Pointer::unpack), self.world);
        for pointer in [a, b] {
            self.lose_track(pointer, |promise| promise.contains("capture"));
        }
        if is_equality && a.object == b.object {
            return [a.offset, b.offset];
        }
        let other = [(a, b), (b, a)].into_iter().find(|(null, _)| null.pack().is_zero());
        if let Some((_, pointer)) = other.filter(|_| is_equality) {
            return [self.is_null(pointer), self.terms.truth(true)];
        }
        let are_within = a.object.equals(b.object) & world.is_within(a) & world.is_within(b);
        [a, b].map(|pointer| {
            self.observe_address(pointer, !are_within);
            world.address(pointer)
        })
    }

    pub(super) fn is_null(&mut self, pointer: Pointer<'a>) -> Term<'a> {
        self.observe_address(pointer, !self.world.is_within(pointer));
        self.world.is_null(pointer)
    }

    /// Whether the address, less `offset`, is a multiple of a power of two.
    pub(super) fn is_aligned(&mut self, pointer: Pointer<'a>, alignment: u64) -> Term<'a> {
        let bits = alignment.max(1).ilog2().min(self.world.pointer_bits);
        if bits == 0 {
            return self.terms.truth(true);
        }
        let base = self.world.low_bits_of_base(pointer.object, bits);
        self.observe_address(pointer, self.terms.truth(!base.is_constant()));
        (base + pointer.offset.extract(0, bits)).is(0)
    }

    /// The source may put its stack where it likes, but the model takes its place for an input.
    pub(super) fn observe_address(&mut self, pointer: Pointer<'a>, condition: Term<'a>) {
        if self.side == Side::Source {
            self.inexact_if(
                condition & World::is_local(pointer.object),
                "the address of an `alloca`",
            );
        }
    }

    pub(super) fn pointer_cast(
        &mut self,
        operation: &Operation,
        value: Scalar<'a>,
    ) -> Result<Scalar<'a>> {
        let (world, yes) = (self.world, self.terms.truth(true));
        if operation.opcode != Opcode::IntToPtr {
            let pointer = Pointer::unpack(value.bits);
            self.observe_address(pointer, yes);
            self.may_escape(pointer);
            self.lose_track(pointer, |_| true);
            let bits = world.address(pointer).resize(world.width(operation.ty.scalar()), false);
            return Ok(Scalar { bits, ..value });
        }
        self.leaves(&operation.ty)?;
        let address = value.bits.resize(world.pointer_bits, false);
        self.inexact_if(!address.is(0), "the object that `inttoptr` points into");
        let any = self.terms.input("object at", &[address], OBJECT_BITS);
        let any = self.out.memory.foreign_object(self.state.memory, any, &[]);
        let object = address.is(0).select(any.like(0), any);
        let tag = address.is(0).select(world.unknown_tag().like(0), world.unknown_tag());
        let pointer = Pointer { tag, object, offset: address - world.base(object) };
        Ok(Scalar { bits: pointer.pack(), ..value })
    }
}
