//! The loop in which a run spends most of its time.

use std::ops::{Add, Div, Mul, Sub};

use ir::Opcode;

use super::Machine;
use super::execute::switch;
use crate::memory::Memory;
use crate::program::code::{Action, Code, EdgeId, Slot};
use crate::program::shortcuts::{Address, Arithmetic, Operands, Shortcut};
use crate::semantics::address::Walk;
use crate::semantics::{Exact, integer};
use crate::value::{Location, Pointer, Value, mask, sign_extend};

/// The running call, taken apart so that its parts can stay in the processor's registers.
struct Running<'a> {
    code: &'a Code,
    constants: &'a [Value],
    registers: &'a mut [Value],
    memory: &'a mut Memory,
    stack_room: u64,
}

impl Machine<'_> {
    /// Takes steps until one has no shortcut that applies, or `end` steps have been taken in all.
    pub(super) fn take_shortcuts(&mut self, end: u64) {
        let (stack_room, frame) = (self.stack_room().unwrap_or(0), self.frame());
        let (code, mut step, base) = (frame.code, frame.step, frame.base);
        let (registers, memory) = (&mut self.registers[base..], &mut self.memory);
        let mut running =
            Running { code, constants: &code.constants, registers, memory, stack_room };
        let mut left = end - self.steps;
        while left > 0
            && let Some(next) = running.take(step)
        {
            (step, left) = (next, left - 1);
        }
        self.steps = end - left;
        self.frame_mut().step = step;
    }
}

impl Running<'_> {
    /// Takes one step by its shortcut, and gives the next.
    #[inline(always)]
    fn take(&mut self, index: usize) -> Option<usize> {
        let step = &self.code.steps[index];
        let bits = match step.shortcut {
            Shortcut::None => return None,
            Shortcut::Nothing => return Some(index + 1),
            Shortcut::Add(operands) => self.binary(Opcode::Add, operands)?,
            Shortcut::Sub(operands) => self.binary(Opcode::Sub, operands)?,
            Shortcut::Mul(operands) => self.binary(Opcode::Mul, operands)?,
            Shortcut::And(operands) => self.binary(Opcode::And, operands)?,
            Shortcut::Or(operands) => self.binary(Opcode::Or, operands)?,
            Shortcut::Xor(operands) => self.binary(Opcode::Xor, operands)?,
            Shortcut::Shl(operands) => self.binary(Opcode::Shl, operands)?,
            Shortcut::LShr(operands) => self.binary(Opcode::LShr, operands)?,
            Shortcut::AShr(operands) => self.binary(Opcode::AShr, operands)?,
            Shortcut::Divide(opcode, operands) => self.binary(opcode, operands)?,
            Shortcut::Function(function, Operands { slots: [a, b], width, .. }) => {
                let operands = [self.bits(a)?.into(), self.bits(b)?.into(), 0i128];
                function.apply(width.into(), 0, operands).ok()?.truncate(width.into()) as u64
            }
            Shortcut::Equal(wanted, [a, b]) => ((self.word(a)? == self.word(b)?) == wanted).into(),
            Shortcut::Compare(predicate, Operands { slots: [a, b], flags, width }) => {
                let (a, b) = (i128::from(self.word(a)?), i128::from(self.word(b)?));
                integer::compare(predicate, flags, width.into(), a, b).ok()?.into()
            }
            Shortcut::Resize { opcode, flags, widths, operand } => {
                let bits = i128::from(self.word(operand)?);
                integer::resize(opcode, flags, widths.map(u32::from), bits).ok()? as u64
            }
            Shortcut::Float(arithmetic, [a, b]) => {
                let [a, b] = [self.bits(a)?, self.bits(b)?].map(|it| f32::from_bits(it as u32));
                Some(apply(arithmetic, a, b)).filter(|it| !it.is_nan())?.to_bits().into()
            }
            Shortcut::Double(arithmetic, [a, b]) => {
                let result = apply(arithmetic, self.double(a)?, self.double(b)?);
                Some(result).filter(|it| !it.is_nan())?.to_bits()
            }
            Shortcut::CompareDoubles(predicate, [a, b]) => {
                predicate.holds(self.double(a)?.partial_cmp(&self.double(b)?)).into()
            }
            Shortcut::SignedToDouble(width, a) => {
                (sign_extend(self.bits(a)?, width.into()) as f64).to_bits()
            }
            Shortcut::DoubleToSigned(width, a) => {
                let bound = (1u64 << (width - 1)) as f64;
                Some(self.double(a)?).filter(|it| it.abs() < bound)? as i64 as u64
                    & mask(width.into())
            }
            Shortcut::Load1(address) => self.load::<1>(index, address)?,
            Shortcut::Load2(address) => self.load::<2>(index, address)?,
            Shortcut::Load4(address) => self.load::<4>(index, address)?,
            Shortcut::Load8(address) => self.load::<8>(index, address)?,
            Shortcut::LoadPointer4(address) => return self.load_pointer::<4>(index, address),
            Shortcut::LoadPointer8(address) => return self.load_pointer::<8>(index, address),
            Shortcut::Store1(address, value) => return self.store::<1>(index, address, value),
            Shortcut::Store2(address, value) => return self.store::<2>(index, address, value),
            Shortcut::Store4(address, value) => return self.store::<4>(index, address, value),
            Shortcut::Store8(address, value) => return self.store::<8>(index, address, value),
            Shortcut::Offset { base, flags, width, offset } => {
                let mut walk = Walk::new(self.pointer(base)?, width.into(), flags, self.memory);
                walk.advance(i128::from(offset), width.into(), 1).ok()?;
                return self.give_pointer(index, walk.finish());
            }
            Shortcut::Index { base, index: slot, flags, widths: [width, own], size, field } => {
                let mut walk = Walk::new(self.pointer(base)?, width.into(), flags, self.memory);
                walk.advance(i128::from(self.bits(slot)?), own.into(), size.into()).ok()?;
                walk.advance(i128::from(field), width.into(), 1).ok()?;
                return self.give_pointer(index, walk.finish());
            }
            Shortcut::Copy(slot) if self.get(slot).is_defined() => {
                self.copy(step.result, slot);
                return Some(index + 1);
            }
            Shortcut::Copy(_) => return None,
            Shortcut::Select([condition, first, second]) => {
                let chosen = if self.bits(condition)? == 1 { first } else { second };
                self.copy(step.result, chosen);
                return Some(index + 1);
            }
            Shortcut::Member(list, member) => {
                self.registers[step.result as usize] = self.get(list).lane(member as usize).clone();
                return Some(index + 1);
            }
            Shortcut::Allocate { size, alignment, is_dormant } => {
                let object = self.allocate(index, size.into(), alignment.into(), is_dormant)?;
                return self.give_pointer(index, object);
            }
            Shortcut::Lifetime(starts, object) => {
                self.memory.set_alive(self.pointer(object)?, starts, self.code.locate(index));
                return Some(index + 1);
            }
            Shortcut::Go(target) => return Some(target as usize),
            Shortcut::GoIf(condition, [yes, no]) => {
                return Some(if self.bits(condition)? == 1 { yes } else { no } as usize);
            }
            Shortcut::Jump(edge) => return self.follow(edge),
            Shortcut::Branch(condition, [yes, no]) => {
                return self.follow(if self.bits(condition)? == 1 { yes } else { no });
            }
            Shortcut::Switch => {
                let Action::Switch(value, cases, default) = &*step.action else { return None };
                return self.follow(switch(&Value::Bits(self.bits(*value)?), cases, *default));
            }
        };
        self.set_bits(step.result, bits);
        Some(index + 1)
    }

    #[inline(always)]
    fn give_pointer(&mut self, step: usize, pointer: Pointer) -> Option<usize> {
        self.set_pointer(self.code.steps[step].result, pointer);
        Some(step + 1)
    }

    /// A register mostly holds the same kind of value as before, which needs no drop.
    #[inline(always)]
    fn set_bits(&mut self, register: u32, bits: u64) {
        match &mut self.registers[register as usize] {
            Value::Bits(old) => *old = bits,
            old @ Value::Void => std::mem::forget(std::mem::replace(old, Value::Bits(bits))),
            old => replace(old, Value::Bits(bits)),
        }
    }

    #[inline(always)]
    fn set_pointer(&mut self, register: u32, pointer: Pointer) {
        match &mut self.registers[register as usize] {
            Value::Pointer(old) => *old = pointer,
            old @ Value::Void => std::mem::forget(std::mem::replace(old, pointer.into())),
            old => replace(old, pointer.into()),
        }
    }

    #[inline(always)]
    fn copy(&mut self, register: u32, source: Slot) {
        match *self.get(source) {
            Value::Bits(bits) => self.set_bits(register, bits),
            Value::Pointer(pointer) => self.set_pointer(register, pointer),
            ref value => self.registers[register as usize] = value.clone(),
        }
    }

    #[inline(always)]
    fn get(&self, slot: Slot) -> &Value {
        slot.read(self.registers, self.constants)
    }

    #[inline(always)]
    fn bits(&self, slot: Slot) -> Option<u64> {
        if let Value::Bits(bits) = self.get(slot) { Some(*bits) } else { None }
    }

    #[inline(always)]
    fn double(&self, slot: Slot) -> Option<f64> {
        self.bits(slot).map(f64::from_bits)
    }

    #[inline(always)]
    fn pointer(&self, slot: Slot) -> Option<Pointer> {
        if let Value::Pointer(pointer) = self.get(slot) { Some(*pointer) } else { None }
    }

    /// An integer, or a pointer's address.
    #[inline(always)]
    fn word(&self, slot: Slot) -> Option<u64> {
        match self.get(slot) {
            Value::Bits(bits) | Value::Pointer(Pointer { address: bits, .. }) => Some(*bits),
            _ => None,
        }
    }

    #[inline(always)]
    fn binary(
        &self,
        opcode: Opcode,
        Operands { slots: [a, b], flags, width }: Operands,
    ) -> Option<u64> {
        let (a, b) = (i128::from(self.bits(a)?), i128::from(self.bits(b)?));
        integer::binary(opcode, flags, width.into(), a, b).ok().map(|bits| bits as u64)
    }

    #[inline(always)]
    fn load<const N: usize>(&mut self, step: usize, from: Address) -> Option<u64> {
        self.memory.at = self.code.locate(step);
        self.memory.load_word::<N>(self.pointer(from.slot)?, from.alignment.into(), from.tag)
    }

    #[inline(always)]
    fn load_pointer<const N: usize>(&mut self, step: usize, from: Address) -> Option<usize> {
        self.memory.at = self.code.locate(step);
        let pointer = self.memory.load_pointer::<N>(
            self.pointer(from.slot)?,
            from.alignment.into(),
            from.tag,
        )?;
        self.give_pointer(step, pointer)
    }

    #[inline(always)]
    fn store<const N: usize>(&mut self, step: usize, to: Address, value: Slot) -> Option<usize> {
        self.memory.at = self.code.locate(step);
        let (word, pointer) = (self.word(value)?, self.pointer(value));
        self.memory.store_word::<N>(
            self.pointer(to.slot)?,
            to.alignment.into(),
            to.tag,
            word,
            pointer,
        )?;
        Some(step + 1)
    }

    fn allocate(
        &mut self,
        step: usize,
        size: u64,
        alignment: u64,
        is_dormant: bool,
    ) -> Option<Pointer> {
        let has_room = self.memory.stack_bytes() + size <= self.stack_room
            && self.memory.has_stack_addresses(size + 2 * alignment);
        let object = has_room.then(|| self.memory.push(size, alignment, self.code.locate(step)))?;
        if is_dormant {
            self.memory.set_alive(object, false, Location::OUTSIDE);
        }
        Some(object)
    }

    #[inline(always)]
    fn follow(&mut self, edge: EdgeId) -> Option<usize> {
        let edge = Some(&self.code.edges[edge as usize]).filter(|edge| edge.is_plain)?;
        for &(register, source) in &edge.moves {
            self.copy(register, source);
        }
        Some(edge.target as usize)
    }
}

#[cold]
fn replace(old: &mut Value, new: Value) {
    *old = new;
}

/// The processor rounds as IEEE 754 says, and so as the soft floats do. Only its NaNs differ.
#[inline(always)]
fn apply<F>(arithmetic: Arithmetic, a: F, b: F) -> F
where
    F: Add<Output = F> + Sub<Output = F> + Mul<Output = F> + Div<Output = F>,
{
    match arithmetic {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => a / b,
    }
}
