//! Variadic arguments, laid out so that the code that front ends write for `va_arg` finds them.
//!
//! On x86-64 they fill the saved registers first, so a read of the wrong class finds nothing there.
//! Elsewhere every argument goes to the area that the target uses once its registers are full, and
//! each `va_list` says that they are.

mod registers;

use std::rc::Rc;

use ir::{Architecture, System, Triple};
use registers::Registers;

use crate::fault::{Fallible, FaultKind, not_modelled, require_defined};
use crate::memory::Memory;
use crate::program::code::Interface;
use crate::shape::{Kind, Shape};
use crate::value::{Location, Pointer, Value};

/// A variadic argument. With `copied`, its value points to what `byval` passes.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub shape: Shape,
    pub value: Value,
    pub copied: Option<(Shape, u64)>,
}

/// The variadic arguments of one running call.
#[derive(Clone, Debug)]
pub(crate) struct Area {
    start: Pointer,
    /// The saved registers, and those of them that the named parameters take.
    saved: Option<(Pointer, Registers)>,
    pub arguments: Rc<[(End, Argument)]>,
    call: Location,
}

/// Where the room of an argument ends.
#[derive(Clone, Copy, Debug)]
pub(crate) enum End {
    Stack(u64),
    /// An offset among the saved registers, with the index of the counter that passes it.
    Register(usize, u64),
}

/// The form of a target's `va_list`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ListFormat {
    size: u64,
    /// The offset of the pointer to the next argument.
    cursor: u64,
    /// The offsets and values of the `i32`s that say that no register is left.
    counters: &'static [(u64, u32)],
    /// The offset of the pointer to the saved registers, if arguments are put there.
    saved: Option<u64>,
    slot: u64,
    max_alignment: u64,
}

impl ListFormat {
    pub fn of(triple: Triple, word: u64) -> Fallible<Self> {
        use Architecture::*;
        let plain = Self {
            size: word,
            cursor: 0,
            counters: &[],
            saved: None,
            slot: word,
            max_alignment: 2 * word,
        };
        Ok(match (triple.architecture, triple.system) {
            (X86_64 | AArch64, System::Windows) | (X86, _) => Self { max_alignment: word, ..plain },
            (X86_64, _) => Self {
                size: 8 + 2 * word,
                cursor: 8,
                counters: &[],
                saved: Some(8 + word),
                slot: 8,
                max_alignment: 64,
            },
            (AArch64, System::Darwin) => plain,
            (AArch64, _) => Self { size: 32, counters: &[(24, 0), (28, 0)], ..plain },
            // Two bytes count the registers, and `0x0808` says 8 for both.
            (PowerPc, System::Linux | System::Unknown) => {
                Self { size: 12, cursor: 4, counters: &[(0, 0x0808_0000)], ..plain }
            }
            (Wasm32, _) => Self { max_alignment: 16, ..plain },
            (SystemZ | Hexagon | Xtensa, _) => return Err(not_modelled("this target's `va_list`")),
            _ => plain,
        })
    }

    /// Puts the arguments of a call on the stack.
    pub fn lay_out(
        self,
        arguments: Vec<Argument>,
        callee: &Interface,
        call: Location,
        memory: &mut Memory,
    ) -> Fallible<Area> {
        let mut end = 0u64;
        let named = self.saved.map(|_| Registers::after(callee));
        let mut registers = named;
        let mut place = |argument: &Argument| {
            let free = registers.as_mut().filter(|_| argument.copied.is_none());
            if let Some((counter, room)) = free.and_then(|it| it.take(&argument.shape)) {
                return (room.start, End::Register(counter, room.end));
            }
            let (shape, stated) =
                argument.copied.as_ref().map_or((&argument.shape, 0), |(it, a)| (it, *a));
            let natural =
                if let Kind::Integer(_) = shape.kind { shape.size } else { shape.alignment };
            let start =
                end.next_multiple_of(natural.max(stated).min(self.max_alignment).max(self.slot));
            end = (start + shape.size).next_multiple_of(self.slot);
            let is_right_aligned = memory.is_big_endian && shape.size < self.slot;
            (if is_right_aligned { end - shape.size } else { start }, End::Stack(end))
        };
        let places: Vec<_> = arguments.iter().map(&mut place).collect();
        let start = memory.push(end, self.max_alignment.max(self.slot), call);
        let saved = named.map(|named| (memory.push(registers::SIZE, 16, call), named));
        for (&(offset, end), Argument { shape, value, copied }) in places.iter().zip(&arguments) {
            let to = match (end, saved) {
                (End::Register(..), Some((saved, _))) => saved.offset(offset),
                _ => start.offset(offset),
            };
            match copied {
                Some((copied, _)) => memory.copy(to, value.pointer(), copied.size)?,
                None => memory.store(to, shape, 1, value)?,
            }
        }
        let arguments = places.into_iter().map(|(_, end)| end).zip(arguments).collect();
        Ok(Area { start, saved, arguments, call })
    }

    /// `llvm.va_start`
    pub fn start(self, list: Pointer, area: &Area, memory: &mut Memory) -> Fallible<()> {
        memory.fill(list, self.size, &Value::Bits(0))?;
        for &(offset, count) in self.counters {
            memory.write_integer(list.offset(offset), 4, count.into())?;
        }
        if let Some((offset, (saved, named))) = self.saved.zip(area.saved) {
            named.write(list, memory)?;
            memory.write_pointer(list.offset(offset), saved)?;
        }
        memory.write_pointer(list.offset(self.cursor), area.start)
    }

    /// `llvm.va_copy`
    pub fn copy(self, to: Pointer, from: Pointer, memory: &mut Memory) -> Fallible<()> {
        memory.copy(to, from, self.size)
    }

    /// The arguments that are left in a `va_list` that was passed to the C library.
    pub fn remaining<'a>(
        self,
        list: Pointer,
        areas: &'a [Area],
        memory: &mut Memory,
    ) -> Fallible<impl Iterator<Item = &'a Argument> + use<'a>> {
        // Where the list is one pointer, C passes that. Its address does as well.
        let is_cursor = |area: &Area| area.start.is_in_object_of(list);
        let is_by_value = self.size == memory.word_size() && areas.iter().any(is_cursor);
        let cursor =
            if is_by_value { list } else { memory.read_pointer(list.offset(self.cursor))? };
        Ok(self.after(list, cursor, areas, memory)?.1.map(|(_, argument)| argument))
    }

    /// `va_arg`
    pub fn next(
        self,
        list: &Value,
        shape: &Shape,
        areas: &[Area],
        memory: &mut Memory,
    ) -> Fallible<Value> {
        require_defined(list, "the `va_list`")?;
        let (list, cursor) = (list.pointer(), list.pointer().offset(self.cursor));
        let (area, mut rest) = self.after(list, memory.read_pointer(cursor)?, areas, memory)?;
        let mismatch =
            |message| FaultKind::CallMismatch.fault(message).note(area.call, "the call is here");
        let Some((end, argument)) = rest.next() else {
            return Err(mismatch("this takes more variadic arguments than were passed".into()));
        };
        if argument.shape != *shape {
            return Err(mismatch(format!(
                "this takes a `{shape}`, and a `{}` was passed",
                argument.shape
            )));
        }
        match *end {
            End::Stack(end) => memory.write_pointer(cursor, area.start.offset(end))?,
            End::Register(counter, end) => {
                let mut registers = Registers::read(list, memory)?;
                registers.0[counter] = end;
                registers.write(list, memory)?;
            }
        }
        Ok(argument.value.clone())
    }

    /// The call that a `va_list` belongs to, and the arguments that it has not passed.
    fn after<'a>(
        self,
        list: Pointer,
        cursor: Pointer,
        areas: &'a [Area],
        memory: &mut Memory,
    ) -> Fallible<(&'a Area, impl Iterator<Item = &'a (End, Argument)> + use<'a>)> {
        let cursor = memory.resolve(cursor);
        let Some(area) = areas.iter().rev().find(|area| area.start.is_in_object_of(cursor)) else {
            let message = "the `va_list` belongs to no running call of a variadic function";
            return Err(FaultKind::InvalidArgument.fault(message));
        };
        let offset = cursor.address.wrapping_sub(area.start.address);
        let taken = self.saved.map(|_| Registers::read(list, memory)).transpose()?;
        let is_left = move |(end, _): &&(End, Argument)| match *end {
            End::Stack(end) => end > offset,
            End::Register(counter, end) => taken.is_some_and(|taken| end > taken.0[counter]),
        };
        Ok((area, area.arguments.iter().filter(is_left)))
    }
}
