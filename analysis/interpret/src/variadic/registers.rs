//! The register save area of the x86-64 System V ABI.

use std::ops::Range;

use ir::FloatKind;

use crate::fault::Fallible;
use crate::memory::Memory;
use crate::program::code::Interface;
use crate::shape::{Kind, Shape};
use crate::value::Pointer;

/// Six general registers of 8 bytes are followed by eight vector registers of 16.
const GENERAL_SIZE: u64 = 48;
pub(super) const SIZE: u64 = 176;

/// The offsets of the next general register and of the next vector register, with which a
/// `va_list` starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Registers(pub [u64; 2]);

impl Registers {
    /// The registers that a function's named parameters leave.
    pub fn after(callee: &Interface) -> Self {
        let mut registers = Self([0, GENERAL_SIZE]);
        for (shape, promises) in callee.signature.parameters.iter().zip(&callee.arguments) {
            if promises.copied.is_none() {
                registers.take(shape);
            }
        }
        registers
    }

    /// The index of the counter and the room for a value, unless it goes on the stack.
    pub fn take(&mut self, shape: &Shape) -> Option<(usize, Range<u64>)> {
        let (counter, size, limit) = match shape.kind {
            _ if shape.size > 16 => return None,
            Kind::Float(FloatKind::X86) | Kind::Array(..) | Kind::Struct(_) | Kind::Void => {
                return None;
            }
            Kind::Integer(_) | Kind::Pointer { .. } => {
                (0, shape.size.next_multiple_of(8), GENERAL_SIZE)
            }
            Kind::Float(_) | Kind::Vector(..) => (1, 16, SIZE),
        };
        let room = Some(self.0[counter]..self.0[counter] + size).filter(|it| it.end <= limit)?;
        self.0[counter] = room.end;
        Some((counter, room))
    }

    pub fn read(list: Pointer, memory: &mut Memory) -> Fallible<Self> {
        Ok(Self([memory.read_integer(list, 4)?, memory.read_integer(list.offset(4), 4)?]))
    }

    pub fn write(self, list: Pointer, memory: &mut Memory) -> Fallible<()> {
        memory.write_integer(list, 4, self.0[0])?;
        memory.write_integer(list.offset(4), 4, self.0[1])
    }
}
