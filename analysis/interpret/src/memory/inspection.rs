//! Memory as a host sees it: no access here is checked, and none counts as the program's.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Memory;
use super::contents::Origin;
use super::object::{Allocator, Object, ObjectKind, State};
use super::values::{number, spelling};
use crate::shape::Shape;
use crate::value::{Location, Pointer, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    /// The bits in the mask `undef` are undefined, and are zero in `bits`.
    Bits {
        bits: u8,
        undef: u8,
    },
    Poison,
}

/// The object that a pointer is based on.
#[derive(Clone, Debug)]
pub struct ObjectView {
    pub start: Pointer,
    pub size: u64,
    /// Such as "a heap object of 16 bytes".
    pub description: String,
    pub made: Location,
    pub is_alive: bool,
}

impl Memory {
    pub fn view(&self, pointer: Pointer) -> Option<ObjectView> {
        let pointer = self.resolve(pointer);
        let object = self.object(pointer)?;
        Some(ObjectView {
            start: Pointer { address: object.address, ..pointer },
            size: object.size,
            description: object.describe(),
            made: object.made[0],
            is_alive: !matches!(object.state, State::Dead | State::Dormant),
        })
    }

    /// The slot of a pointer's object, and as many of the next `size` offsets as it has.
    pub(super) fn readable(&self, pointer: Pointer, size: u64) -> Option<(usize, Range<usize>)> {
        let pointer = self.resolve(pointer);
        let object = self.object(pointer).filter(|object| object.state == State::Alive)?;
        let (start, length) = (pointer.address.checked_sub(object.address)?, object.contents.len());
        let end = start.saturating_add(size).min(length as u64);
        (start <= end).then_some((pointer.object as usize, start as usize..end as usize))
    }

    /// The next `size` bytes, or as many as a living object has.
    pub fn bytes(&self, pointer: Pointer, size: u64) -> Vec<Byte> {
        let (slot, range) = self.readable(pointer, size).unwrap_or_default();
        let byte = |offset| match self.objects[slot].contents.byte(offset, Location::OUTSIDE) {
            Value::Poison(_) => Byte::Poison,
            Value::Undef { bits, undef, .. } => Byte::Bits { bits: bits as u8, undef: undef as u8 },
            value => Byte::Bits { bits: value.low_bits() as u8, undef: 0 },
        };
        range.map(byte).collect()
    }

    /// Sets as many of the bytes as a living object has room for.
    pub fn set_bytes(&mut self, pointer: Pointer, bytes: &[Byte]) {
        let (slot, range) = self.readable(pointer, bytes.len() as u64).unwrap_or_default();
        let contents = &mut self.objects[slot].contents;
        for (offset, &byte) in range.zip(bytes) {
            match (byte, Value::poison()) {
                (Byte::Bits { bits, undef }, _) => {
                    contents.write_partly(offset, &[bits & !undef], &[undef], Location::OUTSIDE);
                }
                (_, Value::Poison(poison)) => {
                    contents.undefine(offset..offset + 1, &Origin::Poison(poison));
                }
                _ => {}
            }
        }
    }

    /// The value at `pointer`, if a living object holds all of it.
    pub fn peek(&self, pointer: Pointer, shape: &Shape) -> Option<Value> {
        let (slot, range) = self.readable(pointer, shape.store_size)?;
        (range.len() as u64 == shape.store_size).then(|| self.decode(slot, range.start, shape))
    }

    /// The pointer that was stored whole at `pointer`.
    pub fn pointer_at(&self, pointer: Pointer) -> Option<Pointer> {
        let (slot, range) = self.readable(pointer, self.word_size())?;
        self.objects[slot].contents.pointer(range.start)
    }

    pub fn set_pointer(&mut self, at: Pointer, pointer: Pointer) {
        if let Some((slot, offset)) = self.set_integer(at, self.word_size(), pointer.address) {
            self.objects[slot].contents.set_pointer(offset, pointer);
        }
    }

    /// Sets at most 8 bytes, if a living object has them all, and gives its slot and their offset.
    pub(crate) fn set_integer(
        &mut self,
        at: Pointer,
        size: u64,
        bits: u64,
    ) -> Option<(usize, usize)> {
        let (slot, range) =
            self.readable(at, size).filter(|(_, range)| range.len() as u64 == size)?;
        let bytes = spelling(bits, range.len(), self.is_big_endian);
        self.objects[slot].contents.write(range.start, &bytes[..range.len()]);
        Some((slot, range.start))
    }

    /// The heap objects that nothing leads to from a global, the stack or `roots`.
    pub(crate) fn unreachable(&self, roots: impl Iterator<Item = u64>) -> Vec<&Object> {
        let object = |slot: u32| &self.objects[slot as usize];
        let may_leak = |slot: &u32| {
            use Allocator::*;
            matches!(object(*slot).kind, ObjectKind::Heap(Malloc | New | NewArray))
        };
        let mut lost: FxHashSet<u32> = self.addresses.values().copied().filter(may_leak).collect();
        let mut pending: Vec<u32> = roots.map(|address| self.pointer_to(address).object).collect();
        pending.retain(|slot| lost.remove(slot));
        pending.extend(self.addresses.values().chain(&self.stack).filter(|slot| !may_leak(slot)));
        let size = self.word_size() as usize;
        while let Some(slot) = pending.pop().filter(|_| !lost.is_empty()) {
            let contents = &object(slot).contents;
            // An address counts even where it was stored as an integer.
            for word in contents.raw(0..contents.len()).0.chunks_exact(size) {
                let address = number(word, self.is_big_endian);
                pending.extend(lost.take(&self.pointer_to(address).object));
            }
        }
        self.addresses.values().filter(|slot| lost.contains(slot)).map(|&it| object(it)).collect()
    }
}
