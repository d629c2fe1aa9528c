//! Values as the bytes of memory, and back.

use ir::{StructBodies, Type};
use itertools::Itertools;

use super::access::MAX_BYTES;
use super::pointer::{OBJECT_BITS, TAG_BITS};
use super::vector::join;
use super::{Byte, Encoder, Gap, Pointer, Result, Scalar, unmodelled};
use crate::smt::ChoiceKind;

impl<'a> Encoder<'a, '_> {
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

    pub(super) fn bytes_of(&mut self, ty: &Type, value: &[Scalar<'a>]) -> Result<Vec<Byte<'a>>> {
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
                lanes[0].bits =
                    self.choose(ChoiceKind::Loose, lanes[0].bits, padding).concat(lanes[0].bits);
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

    pub(super) fn value_of(&mut self, ty: &Type, bytes: &[Byte<'a>]) -> Result<Vec<Scalar<'a>>> {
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
        for provenance in bytes.iter().map(|it| it.provenance).unique() {
            self.lose_track(Pointer::unpack(provenance.concat(self.length(0))), |_| true);
        }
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
}
