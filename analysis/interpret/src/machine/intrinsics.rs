//! The intrinsics that use memory or the stack, or that may stop the run.

use super::Machine;
use super::jumps::type_number;
use crate::fault::{Fallible, FaultKind, require_defined};
use crate::program::code::{Assumption, Call, Intrinsic, LaneAddresses};
use crate::value::{Pointer, Value, mask, sign_extend};

fn pointer(value: &Value) -> Fallible<Pointer> {
    require_defined(value, "the address").map(|()| value.pointer())
}

fn length(value: &Value) -> Fallible<u64> {
    require_defined(value, "the length").map(|()| value.low_bits())
}

impl Machine<'_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: &Intrinsic,
        call: &Call,
        arguments: &[Value],
    ) -> Fallible<Value> {
        let result = &call.interface.signature.result;
        match intrinsic {
            Intrinsic::Nothing => {}
            Intrinsic::Copy { .. } | Intrinsic::Set | Intrinsic::SetPattern
                if length(&arguments[2])? == 0 => {}
            &Intrinsic::Copy { may_overlap } => {
                let (to, from, size) =
                    (pointer(&arguments[0])?, pointer(&arguments[1])?, length(&arguments[2])?);
                if !may_overlap {
                    crate::memory::check_disjoint(to, from, size, "`llvm.memcpy`")?;
                }
                self.memory.copy(to, from, size)?;
            }
            Intrinsic::Set => {
                self.memory.fill(pointer(&arguments[0])?, length(&arguments[2])?, &arguments[1])?
            }
            Intrinsic::SetPattern => {
                let (to, shape) = (pointer(&arguments[0])?, &call.shapes[1]);
                for index in 0..length(&arguments[2])? {
                    self.memory.store(to.offset(index * shape.size), shape, 1, &arguments[1])?;
                }
            }
            &Intrinsic::Lifetime { starts } => {
                let object = arguments.last().map_or(Pointer::NULL, Value::pointer);
                self.memory.set_alive(object, starts, self.memory.at);
            }
            &Intrinsic::Invariant { starts } => {
                let (size, object) =
                    (&arguments[usize::from(!starts)], pointer(&arguments[arguments.len() - 1])?);
                self.memory.set_invariant(object, size.low_bits(), starts);
                return Ok(result.zero());
            }
            Intrinsic::Assume(assumptions) => self.assume(&arguments[0], assumptions)?,
            Intrinsic::Trap => return Err(FaultKind::Abort.fault("the program traps")),
            Intrinsic::StackSave => return Ok(self.push_object(0, 1)?.into()),
            Intrinsic::StackRestore => self.restore_stack(pointer(&arguments[0])?)?,
            Intrinsic::StartArguments => {
                let area =
                    self.areas.last().filter(|_| self.frame().code.interface.signature.is_variadic);
                let area = area.ok_or_else(|| {
                    FaultKind::CallMismatch.fault("this function is not variadic")
                })?;
                self.list_format()?.start(pointer(&arguments[0])?, area, &mut self.memory)?;
            }
            Intrinsic::CopyArguments => {
                self.list_format()?.copy(
                    pointer(&arguments[0])?,
                    pointer(&arguments[1])?,
                    &mut self.memory,
                )?;
            }
            // "Unknown" is always a right answer: 0 for the least size, and -1 for the greatest.
            Intrinsic::ObjectSize => {
                return Ok(Value::Bits(if arguments[1].low_bits() == 1 {
                    0
                } else {
                    mask(result.width())
                }));
            }
            Intrinsic::LoadRelative => {
                let base = pointer(&arguments[0])?;
                let entry =
                    base.offset(sign_extend(length(&arguments[1])?, call.shapes[1].width()) as u64);
                let distance = sign_extend(self.memory.read_integer(entry, 4)?, 32) as u64;
                return Ok(self
                    .memory
                    .pointer_to(base.address.wrapping_add(distance) & mask(result.width()))
                    .into());
            }
            Intrinsic::TypeNumber => return Ok(Value::Bits(type_number(&arguments[0]))),
            &Intrinsic::Masked { is_store, lanes } => {
                return self.masked(is_store, lanes, call, arguments);
            }
        }
        Ok(Value::Void)
    }

    fn restore_stack(&mut self, saved: Pointer) -> Fallible<()> {
        let mark = self
            .memory
            .mark_above(saved)
            .filter(|_| self.memory.is_above(saved, self.frame().stack));
        let message = "the pointer is from no `llvm.stacksave` of this call that still holds";
        self.memory.pop_to(mark.ok_or_else(|| FaultKind::InvalidArgument.fault(message))?);
        Ok(())
    }

    fn assume(&self, condition: &Value, assumptions: &[Assumption]) -> Fallible<()> {
        require_defined(condition, "the condition of `llvm.assume`")?;
        if condition.low_bits() == 0 {
            return Err(FaultKind::BrokenPromise.fault("the condition of `llvm.assume` is false"));
        }
        for Assumption { tag, operands } in assumptions {
            let value =
                |index: usize| operands.get(index).map_or(&Value::Bits(0), |&slot| self.get(slot));
            let what = || format!("the assumption `\"{tag}\"`");
            (0..operands.len()).try_for_each(|index| {
                require_defined(value(index), format_args!("an operand of `\"{tag}\"`"))
            })?;
            let (pointer, number) = (value(0).pointer(), value(1).low_bits());
            let holds = match *tag {
                "align" if number.is_power_of_two() => {
                    pointer.address.wrapping_sub(value(2).low_bits()).is_multiple_of(number)
                }
                "nonnull" => !pointer.is_null(),
                "separate_storage" => {
                    pointer.is_exposed() || !pointer.is_in_object_of(value(1).pointer())
                }
                "dereferenceable" => {
                    let action = || format!("{} promises {}", what(), crate::fault::bytes(number));
                    self.memory.check_dereferenceable(pointer, number, action).map(|()| true)?
                }
                _ => true,
            };
            if !holds {
                return Err(FaultKind::BrokenPromise.fault(format!("{} is false", what())));
            }
        }
        Ok(())
    }

    /// The arguments are `[value,] address, [alignment,] mask [, other lanes]`. Since LLVM 22 an
    /// attribute gives the alignment.
    fn masked(
        &mut self,
        is_store: bool,
        lanes: LaneAddresses,
        call: &Call,
        arguments: &[Value],
    ) -> Fallible<Value> {
        let last = arguments.len() - 1;
        let (data, address, mask) = if is_store { (0, 1, last) } else { (last, 0, last - 1) };
        require_defined(&arguments[mask], "the mask")?;
        let (element, mut values) =
            (call.shapes[data].scalar(), arguments[data].members().to_vec());
        if !element.width().is_multiple_of(8) {
            return Err(crate::fault::not_modelled(
                "a masked access to lanes that are not whole bytes",
            ));
        }
        let selected = (0..values.len()).filter(|&lane| arguments[mask].lane(lane).low_bits() == 1);
        for (rank, lane) in selected.enumerate() {
            let position = match lanes {
                LaneAddresses::Consecutive => lane,
                LaneAddresses::Compressed => rank,
                LaneAddresses::Scattered => 0,
            };
            let place = pointer(arguments[address].lane(lane))?
                .offset(position as u64 * element.store_size);
            if is_store {
                self.memory.store(place, element, 1, &values[lane])?;
            } else {
                values[lane] = self.memory.load(place, element, 1)?;
            }
        }
        Ok(Value::list(values))
    }
}
