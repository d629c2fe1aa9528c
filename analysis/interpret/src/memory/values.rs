//! Values to bytes and back, in the target's byte order.

use num_bigint::BigUint;

use super::Memory;
use super::access::{Access, Span};
use super::contents::{Contents, Origin, TypeTag, UNTYPED};
use crate::bits;
use crate::fault::Fallible;
use crate::shape::{Kind, Shape};
use crate::value::{Location, Pointer, Value, mask, ones};

impl Memory {
    pub(crate) fn load(&mut self, from: Pointer, shape: &Shape, alignment: u64) -> Fallible<Value> {
        if shape.store_size == 0 {
            return Ok(shape.zero());
        }
        let span = self.check(from, [shape.store_size, alignment], Access::Read)?;
        Ok(match span.poison {
            Some(cause) => shape.fill(&|_| Value::poison_from(self.at, cause)),
            None => self.decode(span.slot, span.offset, shape),
        })
    }

    pub(crate) fn store(
        &mut self,
        to: Pointer,
        shape: &Shape,
        alignment: u64,
        value: &Value,
    ) -> Fallible<()> {
        if shape.store_size != 0 {
            let span = self.check(to, [shape.store_size, alignment], Access::Write)?;
            if matches!(shape.kind, Kind::Struct(_) | Kind::Array(..)) {
                // The padding becomes undefined.
                let padding = Origin::Undef(self.at);
                self.objects[span.slot].contents.undefine(span.range(shape.store_size), &padding);
            }
            self.encode(span.slot, span.offset, shape, value);
        }
        Ok(())
    }

    /// Reads an unsigned integer of at most 8 bytes, which must be defined.
    pub(crate) fn read_integer(&mut self, from: Pointer, size: u64) -> Fallible<u64> {
        let is_big_endian = self.is_big_endian;
        Ok(number(self.read(from, size)?, is_big_endian))
    }

    pub(crate) fn write_integer(&mut self, to: Pointer, size: u64, bits: u64) -> Fallible<()> {
        self.write(to, &spelling(bits, size as usize, self.is_big_endian)[..size as usize])
    }

    /// Reads a pointer of the usual size, which must be defined.
    pub(crate) fn read_pointer(&mut self, from: Pointer) -> Fallible<Pointer> {
        let address = self.read_integer(from, self.word_size())?;
        Ok(self.pointer_at(from).unwrap_or_else(|| self.pointer_to(address)))
    }

    pub(crate) fn write_pointer(&mut self, to: Pointer, pointer: Pointer) -> Fallible<()> {
        self.check_writable(to, self.word_size())?;
        self.set_pointer(to, pointer);
        Ok(())
    }

    /// Writes a part of a global's first value, with no check.
    pub(crate) fn initialize(&mut self, to: Pointer, shape: &Shape, value: &Value) {
        let slot = to.object as usize;
        self.encode(slot, (to.address - self.objects[slot].address) as usize, shape, value);
    }

    /// The types that `size` bytes, which have just been read, were stored as.
    pub(crate) fn tags(&self, from: Pointer, size: u64) -> &[TypeTag] {
        self.readable(from, size)
            .map_or(&[], |(slot, range)| self.objects[slot].contents.tags(range))
    }

    /// Notes the type of `size` bytes that have just been stored.
    pub(crate) fn set_tag(&mut self, to: Pointer, size: u64, tag: TypeTag) {
        if let Some((slot, range)) = self.readable(to, size) {
            self.objects[slot].contents.set_tag(range, tag);
        }
    }

    /// The slot and the offset of `N` bytes, unless reading them as `tag` needs a closer look.
    #[inline(always)]
    fn find_word<const N: usize>(
        &mut self,
        from: Pointer,
        alignment: u64,
        tag: TypeTag,
    ) -> Option<(usize, usize)> {
        let span = self.check(from, [N as u64, alignment], Access::Read).ok()?;
        let Span { slot, offset, poison: None } = span else { return None };
        let is_alike =
            |stored: &[TypeTag]| stored.is_empty() || stored == [tag; N] || stored == [UNTYPED; N];
        (tag == UNTYPED || is_alike(self.objects[slot].contents.tags(offset..offset + N)))
            .then_some((slot, offset))
    }

    /// Loads `N` defined bytes, or gives up.
    #[inline(always)]
    pub(crate) fn load_word<const N: usize>(
        &mut self,
        from: Pointer,
        alignment: u64,
        tag: TypeTag,
    ) -> Option<u64> {
        let (slot, offset) = self.find_word::<N>(from, alignment, tag)?;
        self.word::<N>(slot, offset)
    }

    /// Loads a defined pointer of the usual size, which is `N`, or gives up.
    #[inline(always)]
    pub(crate) fn load_pointer<const N: usize>(
        &mut self,
        from: Pointer,
        alignment: u64,
        tag: TypeTag,
    ) -> Option<Pointer> {
        let (slot, offset) = self.find_word::<N>(from, alignment, tag)?;
        self.objects[slot].contents.pointer(offset).or_else(|| {
            let pointer = self.pointer_to(self.word::<N>(slot, offset)?);
            self.objects[slot].contents.set_pointer(offset, pointer);
            Some(pointer)
        })
    }

    /// Stores `N` bytes, which may be those of a pointer of the usual size, or gives up.
    #[inline(always)]
    pub(crate) fn store_word<const N: usize>(
        &mut self,
        to: Pointer,
        alignment: u64,
        tag: TypeTag,
        word: u64,
        pointer: Option<Pointer>,
    ) -> Option<()> {
        let span = self.check(to, [N as u64, alignment], Access::Write).ok()?;
        let word = self.ordered::<N>(word);
        let contents = &mut self.objects[span.slot].contents;
        contents.set_word::<N>(span.offset, word);
        contents.set_tag(span.range(N as u64), tag);
        if let Some(pointer) = pointer {
            contents.set_pointer(span.offset, pointer);
        }
        Some(())
    }

    #[inline(always)]
    fn word<const N: usize>(&self, slot: usize, offset: usize) -> Option<u64> {
        self.objects[slot].contents.word::<N>(offset).map(|word| self.ordered::<N>(word))
    }

    /// Swaps a word of `N` bytes between little-endian and the target's order.
    #[inline(always)]
    fn ordered<const N: usize>(&self, word: u64) -> u64 {
        if self.is_big_endian { word.swap_bytes() >> (64 - 8 * N) } else { word }
    }

    pub(super) fn decode(&self, slot: usize, offset: usize, shape: &Shape) -> Value {
        if is_packed(shape) {
            let whole = self.decode_scalar(slot, offset, shape.width());
            return bits::split(&whole, shape, self.is_big_endian);
        }
        if shape.is_list() {
            let member = |(at, member)| self.decode(slot, offset + at as usize, member);
            return Value::list(shape.members().map(member));
        }
        match self.decode_scalar(slot, offset, shape.width()) {
            Value::Bits(address) if shape.is_pointer() => {
                let stored = self.objects[slot].contents.pointer(offset);
                let stored = stored.filter(|_| shape.store_size == self.word_size());
                stored.unwrap_or_else(|| self.pointer_to(address)).into()
            }
            value => value,
        }
    }

    fn decode_scalar(&self, slot: usize, offset: usize, width: u32) -> Value {
        let object = &self.objects[slot];
        let range = offset..offset + width.div_ceil(8) as usize;
        let (bytes, undef) = object.contents.raw(range.clone());
        let mut origin = object.made[0];
        for index in range.filter(|index| undef[index - offset] != 0) {
            match object.contents.origin(index, object.made[0]) {
                Some(Origin::Poison(poison)) => return Value::Poison(poison),
                Some(Origin::Undef(at)) => origin = at,
                None => {}
            }
        }
        if width <= 64 {
            let [bits, undef] =
                [bytes, undef].map(|it| number(it, self.is_big_endian) & mask(width));
            let partly = Value::Undef { bits: bits & !undef, undef, origin };
            return if undef == 0 { Value::Bits(bits) } else { partly };
        }
        let read = if self.is_big_endian { BigUint::from_bytes_be } else { BigUint::from_bytes_le };
        Value::partly_undef(read(bytes) & ones(width), read(undef) & ones(width), origin)
    }

    fn encode(&mut self, slot: usize, offset: usize, shape: &Shape, value: &Value) {
        if shape.is_list() && !is_packed(shape) {
            for ((at, shape), member) in shape.members().zip(value.members()) {
                self.encode(slot, offset + at as usize, shape, member);
            }
            return;
        }
        let (size, is_big_endian) = (shape.store_size as usize, self.is_big_endian);
        let is_word = shape.store_size == self.word_size();
        let contents = &mut self.objects[slot].contents;
        let packed = is_packed(shape).then(|| bits::join(value, shape, is_big_endian));
        encode_scalar(contents, offset, size, packed.as_ref().unwrap_or(value), is_big_endian);
        if let (Value::Pointer(pointer), true) = (value, is_word) {
            contents.set_pointer(offset, *pointer);
        }
    }
}

/// At most 8 bytes as a number.
pub(super) fn number(bytes: &[u8], is_big_endian: bool) -> u64 {
    let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
    if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
}

/// A number as `size` bytes, which stand first in the result.
pub(super) fn spelling(word: u64, size: usize, is_big_endian: bool) -> [u8; 8] {
    if is_big_endian { (word << (64 - 8 * size)).to_be_bytes() } else { word.to_le_bytes() }
}

/// Whether it is a vector whose lanes are not whole bytes.
fn is_packed(shape: &Shape) -> bool {
    shape.lanes().is_some() && !shape.scalar().width().is_multiple_of(8)
}

fn encode_scalar(
    contents: &mut Contents,
    offset: usize,
    size: usize,
    value: &Value,
    is_big_endian: bool,
) {
    let bytes = |bits: BigUint| {
        let mut bytes = bits.to_bytes_le();
        bytes.resize(size, 0);
        if is_big_endian {
            bytes.reverse();
        }
        bytes
    };
    let word = |word| spelling(word, size, is_big_endian);
    match *value {
        Value::Poison(ref poison) => {
            contents.undefine(offset..offset + size, &Origin::Poison(poison.clone()));
        }
        Value::Void | Value::List(_) => {}
        Value::Undef { bits, undef, origin } if size <= 8 => {
            contents.write_partly(offset, &word(bits)[..size], &word(undef)[..size], origin);
        }
        _ if size <= 8 => contents.write(offset, &word(value.low_bits())[..size]),
        _ if value.is_defined() => contents.write(offset, &bytes(value.bits().unwrap_or_default())),
        _ => {
            let [bits, undef] = [value.bits().unwrap_or_default(), value.undef_bits()].map(bytes);
            let origin = value.undef_origin().unwrap_or(Location::OUTSIDE);
            contents.write_partly(offset, &bits, &undef, origin);
        }
    }
}
