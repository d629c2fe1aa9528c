//! Whether an access is allowed, and accesses to plain bytes.

use std::ops::Range;

use super::Memory;
use super::contents::Origin;
use super::object::{Object, ObjectKind, State};
use crate::fault::{Fallible, Fault, FaultKind, bytes, undefined_use};
use crate::value::{Pointer, Value};

pub(super) const DORMANT: &str = "this reads an `alloca` outside its `llvm.lifetime` markers";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// A byte that is poison or has undefined bits, with its position.
type UndefinedByte = (usize, Value);

/// The bytes that an allowed access touches.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub slot: usize,
    pub offset: usize,
    /// Why a read gives poison, whatever the bytes hold.
    pub poison: Option<&'static str>,
}

impl Access {
    pub fn verb(self) -> &'static str {
        if self == Self::Read { "reads" } else { "writes" }
    }
}

impl Span {
    pub fn range(self, size: u64) -> Range<usize> {
        self.offset..self.offset + size as usize
    }
}

impl Object {
    /// The offset of `size` bytes at `address`, if the object holds them all.
    #[inline(always)]
    fn offset_of(&self, address: u64, size: u64) -> Option<usize> {
        let offset = address.wrapping_sub(self.address);
        (offset <= self.size && size <= self.size - offset).then_some(offset as usize)
    }
}

impl Memory {
    /// Checks an access of at least one byte. `alignment` is a power of two.
    #[inline(always)]
    pub(super) fn check(
        &mut self,
        pointer: Pointer,
        [size, alignment]: [u64; 2],
        access: Access,
    ) -> Fallible<Span> {
        let slot = pointer.object as usize;
        let object = &self.objects[slot];
        if let Some(offset) = object.offset_of(pointer.address, size)
            && object.generation == pointer.generation
            && matches!(object.state, State::Alive)
            && pointer.address & (alignment - 1) == 0
            && !(access == Access::Write && object.is_constant)
            && !matches!(object.kind, ObjectKind::Function(_))
        {
            let span = Span { slot, offset, poison: None };
            if pointer.grant | object.watchers == 0
                && object.birth >= self.effects_since[access as usize]
            {
                return Ok(span);
            }
            return self.check_promises(pointer, span, size, access);
        }
        self.check_unusual(pointer, [size, alignment], access)
    }

    #[inline(never)]
    fn check_promises(
        &mut self,
        pointer: Pointer,
        span: Span,
        size: u64,
        access: Access,
    ) -> Fallible<Span> {
        if self.objects[span.slot].birth < self.effects_since[access as usize] {
            self.check_effects(span.slot, access, access.verb())?;
        }
        let poison = self.check_grants(pointer, span.range(size), access)?;
        Ok(Span { poison, ..span })
    }

    #[cold]
    fn check_unusual(
        &mut self,
        pointer: Pointer,
        [size, alignment]: [u64; 2],
        access: Access,
    ) -> Fallible<Span> {
        let resolved = self.resolve(pointer);
        if !resolved.is_in_object_of(pointer) {
            return self.check(resolved, [size, alignment], access);
        }
        let action = format!("this {} {}", access.verb(), bytes(size));
        let object = self.reach(pointer, size, &action)?;
        let (what, offset) = (object.describe(), pointer.address - object.address);
        let fault = if !pointer.address.is_multiple_of(alignment) {
            let actual = 1u64 << pointer.address.trailing_zeros();
            let own = 1u64 << object.address.trailing_zeros();
            let message =
                format!("{action} with `align {alignment}` at an address aligned to {actual}");
            let help =
                format!("the address is at offset {offset} of {what}, which is aligned to {own}");
            FaultKind::Misaligned.fault(message).help(help)
        } else if object.state == State::Dormant {
            if access == Access::Read {
                let (slot, offset) = (pointer.object as usize, offset as usize);
                return Ok(Span { slot, offset, poison: Some(DORMANT) });
            }
            let message = format!("{action} of {what} outside its `llvm.lifetime` markers");
            FaultKind::UseAfterScope.fault(message)
        } else if object.kind == ObjectKind::Global {
            FaultKind::ConstantWrite.fault(format!("this writes to {what}"))
        } else {
            FaultKind::ConstantWrite.fault(format!("this writes to {what} that is read-only"))
        };
        Err(object.explain(fault))
    }

    /// The object that holds `size` bytes at `pointer`, and is not dead. `action` opens a report.
    fn reach(&self, pointer: Pointer, size: u64, action: &str) -> Fallible<&Object> {
        let Some(object) = self.object(pointer).or_else(|| self.dead_object_at(pointer)) else {
            return Err(stray(pointer, action));
        };
        let what = object.describe();
        let fault = match (&object.state, object.kind) {
            (State::Unknown(message), _) => FaultKind::NotModelled.fault(&**message),
            (_, ObjectKind::Function(_)) => {
                FaultKind::OutOfBounds.fault(format!("{action} of a function's code"))
            }
            (State::Dead, ObjectKind::Stack) => {
                FaultKind::UseAfterScope.fault(format!("{action} of {what} whose life has ended"))
            }
            (State::Dead, _) => {
                FaultKind::UseAfterFree.fault(format!("{action} of {what} that has been freed"))
            }
            _ if object.offset_of(pointer.address, size).is_some() => return Ok(object),
            _ => {
                let offset = pointer.address.wrapping_sub(object.address).cast_signed();
                FaultKind::OutOfBounds.fault(format!("{action} at offset {offset} of {what}"))
            }
        };
        Err(object.explain(fault))
    }

    /// Checks that `size` bytes could be read, without reading them.
    #[inline]
    pub(crate) fn check_dereferenceable(
        &self,
        pointer: Pointer,
        size: u64,
        action: impl FnOnce() -> String,
    ) -> Fallible<()> {
        let pointer = self.resolve(pointer);
        let holds = |object: &Object| match object.state {
            State::Dead => false,
            State::Unknown(_) => true,
            State::Alive | State::Dormant => object.offset_of(pointer.address, size).is_some(),
        };
        if size == 0 || self.object(pointer).is_some_and(holds) {
            return Ok(());
        }
        self.reach(pointer, size, &action()).map(drop)
    }

    /// Checks that `size` bytes could be written, for a function that is told it may write them.
    pub(crate) fn check_writable(&mut self, pointer: Pointer, size: u64) -> Fallible<()> {
        if size == 0 { Ok(()) } else { self.check(pointer, [size, 1], Access::Write).map(drop) }
    }

    /// Reads bytes, whether or not they are defined, and gives the first that is not.
    pub(crate) fn read_any(
        &mut self,
        pointer: Pointer,
        size: u64,
    ) -> Fallible<(&[u8], Option<UndefinedByte>)> {
        if size == 0 {
            return Ok((&[], None));
        }
        let span = self.check(pointer, [size, 1], Access::Read)?;
        let object = &self.objects[span.slot];
        let (bytes, undef) = object.contents.raw(span.range(size));
        let undefined = match span.poison {
            Some(cause) => Some((0, Value::poison_from(self.at, cause))),
            None => undef
                .iter()
                .position(|&mask| mask != 0)
                .map(|index| (index, object.contents.byte(span.offset + index, object.made[0]))),
        };
        Ok((bytes, undefined))
    }

    /// Reads bytes that must all be defined.
    pub(crate) fn read(&mut self, pointer: Pointer, size: u64) -> Fallible<&[u8]> {
        match self.read_any(pointer, size)? {
            (bytes, None) => Ok(bytes),
            (_, Some((index, byte))) => {
                Err(undefined_use(&byte, &format_args!("byte {index} of what this reads")))
            }
        }
    }

    /// Reads up to the first byte that `is_last`, which is left out, or else `limit` bytes.
    pub(crate) fn read_until(
        &mut self,
        pointer: Pointer,
        limit: u64,
        is_last: impl Fn(u8) -> bool,
    ) -> Fallible<&[u8]> {
        if limit == 0 {
            return Ok(&[]);
        }
        let span = self.check(pointer, [1, 1], Access::Read)?;
        let contents = &self.objects[span.slot].contents;
        let (bytes, undef) = contents.raw(span.offset..contents.len());
        let stops = |(&byte, &mask): (&u8, &u8)| mask != 0 || is_last(byte);
        let bound = usize::try_from(limit).unwrap_or(usize::MAX);
        let length = bytes.iter().zip(undef).take(bound).position(stops).unwrap_or(bytes.len());
        let length = (length as u64).min(limit);
        Ok(&self.read(pointer, (length + 1).min(limit))?[..length as usize])
    }

    /// Reads a C string, without its NUL.
    pub(crate) fn string(&mut self, pointer: Pointer) -> Fallible<&[u8]> {
        self.read_until(pointer, u64::MAX, |byte| byte == 0)
    }

    pub(crate) fn write(&mut self, pointer: Pointer, bytes: &[u8]) -> Fallible<()> {
        if !bytes.is_empty() {
            let span = self.check(pointer, [bytes.len() as u64, 1], Access::Write)?;
            self.objects[span.slot].contents.write(span.offset, bytes);
        }
        Ok(())
    }

    /// Sets `size` bytes to one that may be poison or undefined.
    pub(crate) fn fill(&mut self, pointer: Pointer, size: u64, byte: &Value) -> Fallible<()> {
        if size == 0 {
            return Ok(());
        }
        let span = self.check(pointer, [size, 1], Access::Write)?;
        let (contents, range) = (&mut self.objects[span.slot].contents, span.range(size));
        match *byte {
            Value::Poison(ref poison) => contents.undefine(range, &Origin::Poison(poison.clone())),
            Value::Undef { bits, undef, origin } => {
                let [bits, undef] = [bits, undef].map(|byte| vec![byte as u8; range.len()]);
                contents.write_partly(range.start, &bits, &undef, origin);
            }
            _ => contents.fill(range, byte.low_bits() as u8),
        }
        Ok(())
    }

    /// Copies bytes as they are, pointers and undefined bits included. The ranges may overlap.
    pub(crate) fn copy(&mut self, to: Pointer, from: Pointer, size: u64) -> Fallible<()> {
        if size == 0 {
            return Ok(());
        }
        let source = self.check(from, [size, 1], Access::Read)?;
        // A copy may carry bytes that a promise has made poison among others that it has not.
        if source.poison == Some(DORMANT) {
            return self.fill(to, size, &Value::poison_from(self.at, DORMANT));
        }
        let target = self.check(to, [size, 1], Access::Write)?;
        let (range, made) = (source.range(size), self.objects[source.slot].made[0]);
        if let Ok([from, to]) = self.objects.get_disjoint_mut([source.slot, target.slot]) {
            to.contents.copy(target.offset, &from.contents, range, made);
        } else {
            let contents = &mut self.objects[source.slot].contents;
            self.spare.take(contents, range.clone(), made);
            contents.copy(target.offset, &self.spare, 0..range.len(), made);
        }
        Ok(())
    }
}

/// Checks that the two ranges of a copy are either the same or apart.
pub(crate) fn check_disjoint(
    to: Pointer,
    from: Pointer,
    size: u64,
    function: &str,
) -> Fallible<()> {
    if !(1..size).contains(&to.address.abs_diff(from.address)) || !to.is_in_object_of(from) {
        return Ok(());
    }
    let message = format!("the source and the destination of {function} overlap");
    Err(FaultKind::InvalidArgument
        .fault(message)
        .help("only `memmove` may copy between such ranges"))
}

/// Checks that what a function of the library writes shares no byte with what it reads.
pub(crate) fn check_apart(
    (to, written): (Pointer, u64),
    (from, read): (Pointer, u64),
    function: &str,
) -> Fallible<()> {
    let end = to.address.saturating_add(written).min(from.address.saturating_add(read));
    if to.address.max(from.address) >= end {
        return Ok(());
    }
    let message = format!("the source and the destination of `{function}` overlap");
    Err(FaultKind::InvalidArgument.fault(message).help("write to another buffer"))
}

/// The fault of an access through a pointer that has no object.
fn stray(pointer: Pointer, action: &str) -> Box<Fault> {
    const FIRST_PAGE: u64 = 4096;
    match pointer.address {
        0 => FaultKind::Null.fault(format!("{action} through a null pointer")),
        _ if pointer.object != 0 => {
            FaultKind::UseAfterFree.fault(format!("{action} of an object that died long ago"))
        }
        offset if !pointer.is_exposed() || offset < FIRST_PAGE => {
            FaultKind::Null.fault(format!("{action} at offset {offset} from a null pointer"))
        }
        address => {
            FaultKind::OutOfBounds.fault(format!("{action} at {address:#x}, where no object is"))
        }
    }
}
