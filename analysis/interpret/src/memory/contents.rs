//! The bytes of one object, and which of them are undefined, poison or part of a pointer.

use std::ops::Range;
use std::rc::Rc;

use crate::value::{Location, Pointer, Poison, Value};

/// A type of `!tbaa`, by its number.
pub(crate) type TypeTag = u16;
pub(crate) const UNTYPED: TypeTag = 0;

/// The mask of a byte that has no defined bit.
const UNDEFINED: u8 = u8::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    /// A byte with no defined bit holds instead the number of its origin. Number 0 says that it has
    /// never been written, and any other is one past its index in `origins`.
    bytes: Vec<u8>,
    /// Each byte's undefined bits.
    undef: Vec<u8>,
    origins: Vec<Origin>,
    /// The pointer in each pointer-sized word, or null. Empty until the object holds a pointer.
    pointers: Vec<Pointer>,
    /// The type that each byte was stored as. Empty until a store has one.
    tags: Vec<TypeTag>,
    /// The logarithm of the size of a word.
    word_shift: u32,
}

/// Why a byte has no defined bit.
#[derive(Clone, Debug)]
pub(super) enum Origin {
    Undef(Location),
    Poison(Rc<Poison>),
}

impl Origin {
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Undef(left), Self::Undef(right)) => left == right,
            (Self::Poison(left), Self::Poison(right)) => left.at == right.at,
            _ => false,
        }
    }
}

impl Contents {
    /// Makes it `size` bytes that have never been written, and keeps the room that it has.
    pub fn reset(&mut self, size: usize, word_shift: u32) {
        self.bytes.clear();
        self.bytes.resize(size, 0);
        self.undef.clear();
        self.undef.resize(size, UNDEFINED);
        self.origins.clear();
        self.pointers.clear();
        self.tags.clear();
        self.word_shift = word_shift;
    }

    pub fn zeroed(size: usize, word_shift: u32) -> Self {
        Self { bytes: vec![0; size], undef: vec![0; size], word_shift, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The bytes, and the masks of their undefined bits.
    #[inline]
    pub fn raw(&self, range: Range<usize>) -> (&[u8], &[u8]) {
        (&self.bytes[range.clone()], &self.undef[range])
    }

    /// `N` bytes as a little-endian number, if all are defined.
    #[inline(always)]
    pub fn word<const N: usize>(&self, offset: usize) -> Option<u64> {
        let (bytes, undef) = self.raw(offset..offset + N);
        let mut word = [0; 8];
        word[..N].copy_from_slice(bytes);
        (undef == [0; N]).then_some(u64::from_le_bytes(word))
    }

    #[inline(always)]
    pub fn set_word<const N: usize>(&mut self, offset: usize, word: u64) {
        self.write(offset, &word.to_le_bytes()[..N]);
    }

    #[inline(always)]
    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        let range = offset..offset + bytes.len();
        self.bytes[range.clone()].copy_from_slice(bytes);
        self.undef[range.clone()].fill(0);
        self.forget(range);
    }

    pub fn fill(&mut self, range: Range<usize>, byte: u8) {
        self.bytes[range.clone()].fill(byte);
        self.undef[range.clone()].fill(0);
        self.forget(range);
    }

    /// Writes bytes whose bits in `undef` come from `origin`.
    pub fn write_partly(&mut self, offset: usize, bytes: &[u8], undef: &[u8], origin: Location) {
        self.write(offset, bytes);
        let number = self.number(&Origin::Undef(origin));
        for (index, &mask) in (offset..).zip(undef) {
            self.undef[index] = mask;
            if mask == UNDEFINED {
                self.bytes[index] = number;
            }
        }
    }

    pub fn undefine(&mut self, range: Range<usize>, origin: &Origin) {
        let number = self.number(origin);
        self.bytes[range.clone()].fill(number);
        self.undef[range.clone()].fill(UNDEFINED);
        self.forget(range);
    }

    /// Why the byte has no defined bit, if that is so. `made` is where the object was.
    pub fn origin(&self, offset: usize, made: Location) -> Option<Origin> {
        let index = usize::from(self.bytes[offset]).checked_sub(1);
        let origin = || index.map_or(Origin::Undef(made), |index| self.origins[index].clone());
        (self.undef[offset] == UNDEFINED).then(origin)
    }

    /// One byte as a value.
    pub fn byte(&self, offset: usize, made: Location) -> Value {
        let (bits, undef) = (self.bytes[offset].into(), self.undef[offset].into());
        match self.origin(offset, made) {
            Some(Origin::Poison(poison)) => Value::Poison(poison),
            Some(Origin::Undef(origin)) => Value::undef_from(8, origin),
            None if undef == 0 => Value::Bits(bits),
            None => Value::Undef { bits, undef, origin: made },
        }
    }

    fn number(&mut self, origin: &Origin) -> u8 {
        const MAX_ORIGINS: usize = u8::MAX as usize - 2;
        let is_poison = |origin: &Origin| matches!(origin, Origin::Poison(_));
        // A full table gives the right kind of byte, and leaves its origin unnamed.
        let unnamed = match origin {
            _ if self.origins.len() < MAX_ORIGINS => None,
            _ if self.origins.iter().any(|known| known.is_like(origin)) => None,
            _ if is_poison(origin) => {
                let (at, cause) = (Location::OUTSIDE, "it was stored");
                Some(Origin::Poison(Rc::new(Poison { at, cause, operands: Vec::new() })))
            }
            _ => Some(Origin::Undef(Location::OUTSIDE)),
        };
        let origin = unnamed.as_ref().unwrap_or(origin);
        let index = self.origins.iter().position(|known| known.is_like(origin));
        let index = index.unwrap_or(self.origins.len());
        match self.origins.get_mut(index) {
            Some(known) => *known = origin.clone(),
            None => self.origins.push(origin.clone()),
        }
        index as u8 + 1
    }

    fn word_index(&self, offset: usize) -> Option<usize> {
        (offset.trailing_zeros() >= self.word_shift).then_some(offset >> self.word_shift)
    }

    /// The pointer that was stored whole at `offset`.
    #[inline]
    pub fn pointer(&self, offset: usize) -> Option<Pointer> {
        self.pointers.get(self.word_index(offset)?).filter(|it| it.object != 0).copied()
    }

    /// Notes that the word at `offset`, which has just been written, is this pointer.
    #[inline]
    pub fn set_pointer(&mut self, offset: usize, pointer: Pointer) {
        let Some(index) = self.word_index(offset).filter(|_| pointer.object != 0) else { return };
        if self.pointers.is_empty() {
            self.pointers.resize((self.len() >> self.word_shift) + 1, Pointer::NULL);
        }
        self.pointers[index] = pointer;
    }

    #[inline(always)]
    pub fn tags(&self, range: Range<usize>) -> &[TypeTag] {
        self.tags.get(range).unwrap_or_default()
    }

    /// Notes the type of the bytes that have just been written.
    #[inline(always)]
    pub fn set_tag(&mut self, range: Range<usize>, tag: TypeTag) {
        if tag != UNTYPED {
            if self.tags.is_empty() {
                self.tags.resize(self.bytes.len(), UNTYPED);
            }
            self.tags[range].fill(tag);
        }
    }

    /// Drops what is known of bytes that are being overwritten.
    #[inline(always)]
    fn forget(&mut self, range: Range<usize>) {
        if let Some(tags) = self.tags.get_mut(range.clone()) {
            tags.fill(UNTYPED);
        }
        if !self.pointers.is_empty() && !range.is_empty() {
            let words = range.start >> self.word_shift..=(range.end - 1) >> self.word_shift;
            self.pointers[words].iter_mut().for_each(|pointer| pointer.object = 0);
        }
    }

    /// Becomes a copy of a part of `source`, which was made at `made`.
    pub fn take(&mut self, source: &Self, range: Range<usize>, made: Location) {
        self.reset(range.len(), source.word_shift);
        self.copy(0, source, range, made);
    }

    /// Copies a part of `source`, which was made at `made`, to `offset`.
    pub fn copy(&mut self, offset: usize, source: &Self, range: Range<usize>, made: Location) {
        let (bytes, undef) = source.raw(range.clone());
        self.write(offset, bytes);
        if undef.iter().fold(0, |any, mask| any | mask) != 0 {
            self.undef[offset..offset + range.len()].copy_from_slice(undef);
            let mut last = None;
            for index in (0..range.len()).filter(|&index| undef[index] == UNDEFINED) {
                if last.is_none_or(|(theirs, _)| theirs != bytes[index]) {
                    let origin = source.origin(range.start + index, made);
                    last = origin.map(|origin| (bytes[index], self.number(&origin)));
                }
                self.bytes[offset + index] = last.map_or(0, |(_, ours)| ours);
            }
        }
        if !source.pointers.is_empty() {
            let shift = source.word_shift;
            for word in range.start.div_ceil(1 << shift)..range.end >> shift {
                self.set_pointer(offset + (word << shift) - range.start, source.pointers[word]);
            }
        }
    }
}
