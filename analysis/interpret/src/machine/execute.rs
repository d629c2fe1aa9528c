//! Takes one step: control flow, and the instructions that use memory.

use ir::Flags;
use smallvec::SmallVec;

use super::Machine;
use crate::fault::{Fallible, FaultKind, bytes, require_defined};
use crate::host::Host;
use crate::program::code::{Action, EdgeId, MemoryOperand, Slot};
use crate::semantics::{Computation, Context, float};
use crate::value::{Pointer, Value};

/// What a call takes of the stack, besides its `alloca`s.
const FRAME_BYTES: u64 = 32;

/// The edge that a `switch` takes for a defined value.
#[inline]
pub(super) fn switch(value: &Value, cases: &[(Value, EdgeId)], default: EdgeId) -> EdgeId {
    cases.binary_search_by(|(case, _)| case.compare(value)).map_or(default, |index| cases[index].1)
}

impl<'p> Machine<'p> {
    pub(super) fn execute(&mut self, host: &mut dyn Host) -> Fallible<()> {
        let (code, step) = (self.frame().code, self.frame().step);
        let at = code.locate(step);
        self.memory.at = at;
        let result = match &*code.steps[step].action {
            Action::Nothing | Action::Phi(..) => Value::Void,
            Action::NewScope => {
                self.earlier.scoped.clear();
                Value::Void
            }
            Action::Compute(computation, slots) => {
                let values: SmallVec<[_; 4]> = slots.iter().map(|&slot| self.get(slot)).collect();
                self.compute(computation, &values, host)?
            }
            &Action::Allocate { size, alignment, count, is_dormant } => {
                let count = count.map_or(Ok(1), |count| self.count(count))?;
                let object = self.push_object(size.saturating_mul(count), alignment)?;
                if is_dormant {
                    self.memory.set_alive(object, false, crate::Location::OUTSIDE);
                }
                object.into()
            }
            Action::Load(operand, promises) => {
                let mut value = self.load(operand)?;
                promises.check(
                    &mut value,
                    &operand.shape,
                    (at, &"the loaded value"),
                    &self.memory,
                )?;
                value
            }
            Action::Store(operand, value) => {
                self.store(operand, &self.get(*value).clone())?;
                Value::Void
            }
            Action::CompareExchange(operand, values) => self.compare_exchange(operand, *values)?,
            Action::Modify(operand, value, computation) => {
                let (old, value) = (self.load(operand)?, self.get(*value).clone());
                let new = computation.as_ref().map(|it| self.compute(it, &[&old, &value], host));
                self.store(operand, &new.transpose()?.unwrap_or(value))?;
                old
            }
            Action::LandingPad(_) => std::mem::take(&mut self.landing),
            Action::NextArgument(list, shape) => {
                let list = self.get(*list).clone();
                self.list_format()?.next(&list, shape, &self.areas, &mut self.memory)?
            }
            Action::Call(call) => return self.call(call, host),
            Action::Return(value) => {
                let value = value.map_or(Value::Void, |value| self.get(value).clone());
                return self.return_from_function(value, host);
            }
            Action::Resume(value) => return self.resume(&self.get(*value).clone(), host),
            Action::Unreachable => {
                return Err(FaultKind::Unreachable.fault("the program reaches `unreachable`"));
            }
            Action::Fail(fault) => return Err(fault.clone()),
            branch => {
                let edge = self.destination(branch)?;
                self.complete(Value::Void, Some(edge), host);
                return Ok(());
            }
        };
        self.complete(result, None, host);
        Ok(())
    }

    pub(super) fn compute(
        &self,
        computation: &Computation,
        values: &[&Value],
        host: &mut dyn Host,
    ) -> Fallible<Value> {
        let has_negative_nan = self.program.has_negative_nan();
        computation.evaluate(values, &mut Context { memory: &self.memory, host, has_negative_nan })
    }

    /// Gives the running instruction its result, and goes on along an edge or to the next one.
    #[inline]
    pub(super) fn complete(&mut self, result: Value, edge: Option<EdgeId>, host: &mut dyn Host) {
        let frame = self.frame();
        let register = frame.base + frame.code.steps[frame.step].result as usize;
        if self.options.trace {
            host.trace(frame.location(), &result);
        }
        self.registers[register] = result;
        match edge {
            Some(edge) => self.follow(edge, host),
            None => self.frame_mut().step += 1,
        }
    }

    /// All the `phi`s of a block read their values before any is written.
    pub(super) fn follow(&mut self, edge: EdgeId, host: &mut dyn Host) {
        let (code, base) = (self.frame().code, self.frame().base);
        let edge = &code.edges[edge as usize];
        let values: SmallVec<[_; 8]> = edge.moves.iter().map(|it| self.get(it.1).clone()).collect();
        if edge.ends_scopes {
            self.earlier.scoped.clear();
        }
        let first = edge.target as usize - edge.moves.len();
        for ((step, &(register, _)), mut value) in (first..).zip(&edge.moves).zip(values) {
            if let Action::Phi(shape, flags) = &*code.steps[step].action
                && *flags != Flags::empty()
            {
                value = float::apply_flags(shape, &value, *flags, code.locate(step));
            }
            if self.options.trace {
                host.trace(code.locate(step), &value);
            }
            self.registers[base + register as usize] = value;
        }
        self.frame_mut().step = edge.target as usize;
    }

    fn destination(&self, branch: &Action) -> Fallible<EdgeId> {
        match branch {
            Action::Jump(edge) => Ok(*edge),
            Action::Branch(condition, [yes, no]) => {
                require_defined(self.get(*condition), "the condition of this branch")?;
                Ok(if self.get(*condition).low_bits() == 1 { *yes } else { *no })
            }
            Action::Switch(value, cases, default) => {
                require_defined(self.get(*value), "the value of this `switch`")?;
                Ok(switch(self.get(*value), cases, *default))
            }
            Action::IndirectBranch(address, targets) => {
                let function =
                    self.program.address(self.frame().code.symbol).unwrap_or(Pointer::NULL);
                let offset = self.pointer(*address)?.address.wrapping_sub(function.address);
                let target = targets.iter().find(|(own, _)| *own == offset);
                let message = "the address is not that of a block that this `indirectbr` lists";
                target.map(|&(_, edge)| edge).ok_or_else(|| FaultKind::InvalidJump.fault(message))
            }
            _ => unreachable!("no other action branches"),
        }
    }

    #[inline]
    pub(super) fn pointer(&self, slot: Slot) -> Fallible<Pointer> {
        require_defined(self.get(slot), "the address")?;
        Ok(self.get(slot).pointer())
    }

    fn count(&self, slot: Slot) -> Fallible<u64> {
        require_defined(self.get(slot), "the size of this `alloca`")?;
        Ok(if let Value::Bits(count) = self.get(slot) { *count } else { u64::MAX })
    }

    /// With one thread, even a `weak` exchange fails only if the values differ.
    fn compare_exchange(
        &mut self,
        operand: &'p MemoryOperand,
        values: [Slot; 2],
    ) -> Fallible<Value> {
        let (old, [expected, new]) = (self.load(operand)?, values.map(|it| self.get(it).clone()));
        require_defined(&old, "the value in memory that `cmpxchg` compares")?;
        require_defined(&expected, "the value that `cmpxchg` expects")?;
        let is_equal = old.compare(&expected).is_eq();
        self.store(operand, if is_equal { &new } else { &old })?;
        Ok(Value::list([old, is_equal.into()]))
    }

    /// The bytes that are left for stack objects.
    #[inline]
    pub(super) fn stack_room(&self) -> Option<u64> {
        self.options.stack_limit.checked_sub(self.frames.len() as u64 * FRAME_BYTES)
    }

    pub(super) fn push_object(&mut self, size: u64, alignment: u64) -> Fallible<Pointer> {
        let total = self.memory.stack_bytes().saturating_add(size);
        if self.stack_room().is_some_and(|room| total <= room)
            && self.memory.has_stack_addresses(size + 2 * alignment)
        {
            return Ok(self.memory.push(size, alignment, self.memory.at));
        }
        let mut fault = self.stack_overflow(&format!("allocating {} here", bytes(size)));
        let place = self.program.place(self.memory.at);
        let block = place.instruction().map(|instruction| instruction.block);
        if place
            .item
            .body()
            .zip(block)
            .is_some_and(|(body, it)| body.loops().innermost(it).is_some())
        {
            let help =
                "an `alloca` in a loop takes more room on each trip: move it to the entry block";
            fault = fault.help(help);
        }
        Err(fault)
    }

    pub(super) fn stack_overflow(&self, cause: &str) -> Box<crate::Fault> {
        let (limit, depth) = (self.options.stack_limit, self.frames.len());
        let limit = if limit.is_multiple_of(1 << 20) {
            format!("{} MiB", limit >> 20)
        } else {
            bytes(limit)
        };
        let calls = if depth == 1 { "1 call".into() } else { format!("{depth} calls") };
        FaultKind::StackOverflow
            .fault(format!("{cause} overflows the stack of {limit}, {calls} deep"))
    }
}
