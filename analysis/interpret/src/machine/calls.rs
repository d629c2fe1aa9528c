//! Calls and returns, and the promises that hold between them.

use ir::{CallingConvention, Flag};
use smallvec::SmallVec;

use super::{Frame, Machine, matching};
use crate::fault::{Fallible, Fault, FaultKind, require_defined};
use crate::host::Host;
use crate::library::{Continuation, Effect};
use crate::memory::{PromiseMark, Term, Terms};
use crate::program::SymbolId;
use crate::program::code::{Call, Callee, Code, Interface};
use crate::semantics::float;
use crate::shape::Shape;
use crate::value::{Location, Pointer, Value};
use crate::variadic::{Argument, ListFormat};

pub(super) fn broken(message: &str, at: Location) -> Box<Fault> {
    FaultKind::BrokenPromise.fault(message).note(at, "the promise is made here")
}

fn check_returned(result: &Value, argument: &Value, promised: Location) -> Fallible<()> {
    if let (Value::List(results), Value::List(arguments)) = (result, argument) {
        let mut pairs = results.iter().zip(arguments.iter());
        return pairs.try_for_each(|(result, argument)| check_returned(result, argument, promised));
    } else if result.is_defined() && argument.is_defined() && result.compare(argument).is_ne() {
        return Err(broken("the result is not the argument that is `returned`", promised));
    }
    Ok(())
}

impl<'p> Machine<'p> {
    pub(super) fn call(&mut self, call: &'p Call, host: &mut dyn Host) -> Fallible<()> {
        let base = self.registers.len();
        for &slot in &call.arguments {
            self.registers.push(self.get(slot).clone());
        }
        self.check_arguments(&call.interface, &call.shapes, base, self.memory.at)?;
        let symbol = match &call.callee {
            Callee::Direct(symbol) => *symbol,
            Callee::Indirect(slot) => {
                require_defined(self.get(*slot), "the function that this calls")?;
                let callee = self.get(*slot);
                if call.candidates.as_ref().is_some_and(|listed| !listed.contains(callee)) {
                    let message = "this calls a function that its `!callees` does not list";
                    return Err(FaultKind::BrokenPromise.fault(message));
                }
                self.function_at(callee.pointer())?
            }
            Callee::Computation(computation) => {
                let values: SmallVec<[_; 4]> = self.registers[base..].iter().collect();
                let value = self.compute(computation, &values, host)?;
                drop(values);
                self.registers.truncate(base);
                return self.finish_call(value, host);
            }
            Callee::Intrinsic(intrinsic) => {
                let mut arguments: SmallVec<[_; 4]> = self.registers.drain(base..).collect();
                let mark = self.make_promises(call, &mut arguments);
                let value = self.intrinsic(intrinsic, call, &arguments)?;
                self.memory.release(mark, true);
                return self.finish_call(value, host);
            }
        };
        if !self.program.is_defined(symbol) {
            let mut arguments: SmallVec<[_; 4]> = self.registers.drain(base..).collect();
            return self.call_declared(symbol, call, &mut arguments, host);
        }
        let code = self.program.code(symbol)?;
        if call.matched.get() != Some(symbol) {
            matching::check(call, code, self.program.name(symbol))?;
            call.matched.set(Some(symbol));
        }
        self.enter(code, base, Some(call), None)
    }

    /// Holds an intrinsic or a function of the library to the call's promises about memory, until
    /// the mark is released.
    #[inline]
    pub(super) fn make_promises(&mut self, call: &Call, arguments: &mut [Value]) -> PromiseMark {
        let (mark, at) = (self.memory.promise_mark(), self.memory.at);
        for (index, terms) in &call.lent {
            if let Value::Pointer(pointer) = &mut arguments[*index] {
                *pointer = self.memory.grant(*pointer, terms.clone(), (at, *index));
            }
        }
        if let Some(effects) = call.interface.contract.effects() {
            self.memory.promise_effects(at, effects, arguments);
        }
        mark
    }

    pub(super) fn function_at(&self, pointer: Pointer) -> Fallible<SymbolId> {
        let is_function = |&symbol: &SymbolId| {
            self.program.address(symbol).is_some_and(|start| start.address == pointer.address)
                && self.memory.is_function(pointer)
        };
        self.program.symbol_at(&self.memory, pointer).filter(is_function).ok_or_else(|| match self
            .memory
            .object(pointer)
        {
            _ if pointer.is_null() => FaultKind::Null.fault("this calls a null pointer"),
            Some(object) => {
                let message = format!("this calls a pointer into {}", object.describe());
                object.explain(FaultKind::InvalidJump.fault(message))
            }
            None => {
                let message = format!("this calls {:#x}, where no function is", pointer.address);
                FaultKind::InvalidJump.fault(message)
            }
        })
    }

    /// Holds the arguments, which lie in the registers from `base`, to one side's promises.
    #[inline]
    fn check_arguments(
        &mut self,
        side: &Interface,
        shapes: &[Shape],
        base: usize,
        at: Location,
    ) -> Fallible<()> {
        if !side.has_promises {
            return Ok(());
        }
        let arguments = side.arguments.iter().zip(shapes).zip(&mut self.registers[base..]);
        for (number, ((promises, shape), value)) in (1..).zip(arguments) {
            if !(promises.needs_only_definition() && value.is_defined()) {
                promises.check(
                    value,
                    shape,
                    (at, &format_args!("argument {number}")),
                    &self.memory,
                )?;
            }
        }
        Ok(())
    }

    /// Starts a function, whose arguments lie in the registers from `base`.
    pub(super) fn enter(
        &mut self,
        code: &'p Code,
        mut base: usize,
        call: Option<&'p Call>,
        mut then: Option<Box<Continuation>>,
    ) -> Fallible<()> {
        let (interface, at) = (&code.interface, self.memory.at);
        let parameters = &interface.signature.parameters;
        self.check_arguments(interface, parameters, base, code.location)
            .map_err(|fault| fault.note(code.location, "the parameter is declared here"))?;
        let variadic =
            interface.signature.is_variadic.then(|| self.variadic_arguments(code, base, call));
        if call.is_some_and(|call| self.replaces_caller(call, base)) {
            let arguments: Vec<_> = self.registers.drain(base..).collect();
            (then, base) = (self.leave(true).then, self.registers.len());
            self.registers.extend(arguments);
        }
        self.check_room(code)?;
        let (stack, promises) = (self.memory.stack_mark(), self.memory.promise_mark());
        if interface.has_promises
            || call.is_some_and(|it| it.interface.has_promises || !it.flags.is_empty())
        {
            self.hand_over_pointers(code, base, call)?;
        }
        let sides = [call.map(|call| (&call.interface, at)), Some((interface, code.location))];
        for (side, at) in sides.into_iter().flatten() {
            if let Some(effects) = side.contract.effects() {
                self.memory.promise_effects(at, effects, &self.registers[base..]);
            }
        }
        if interface.contract.is_norecurse {
            self.running.resize(self.running.len().max(code.symbol.index() + 1), false);
            if std::mem::replace(&mut self.running[code.symbol.index()], true) {
                return Err(broken(
                    "this calls a `norecurse` function that is running",
                    code.location,
                ));
            }
        }
        if let Some(arguments) = variadic {
            let area = self.list_format()?.lay_out(arguments, interface, at, &mut self.memory)?;
            self.areas.push(area);
            self.registers.truncate(base + parameters.len());
        }
        self.registers.resize_with(base + code.registers, Value::default);
        self.calls += 1;
        self.frames.push(Frame { code, step: 0, base, serial: self.calls, stack, promises, then });
        Ok(())
    }

    #[inline]
    fn check_room(&self, code: &Code) -> Fallible<()> {
        let registers = ((self.registers.len() + code.registers) * size_of::<Value>()) as u64;
        if self.stack_room().is_none_or(|room| room < self.memory.stack_bytes()) {
            return Err(self.stack_overflow("this call"));
        } else if registers + self.memory.used() > self.options.memory_limit {
            let limit = self.options.memory_limit >> 20;
            let message = format!("this call would pass the memory limit of {limit} MiB");
            return Err(FaultKind::MemoryLimit.fault(message));
        }
        Ok(())
    }

    /// Whether the call must not grow the stack. A `byval` argument needs its source kept, and a
    /// pointer to the caller's stack is reported where it is used.
    #[inline]
    fn replaces_caller(&self, call: &Call, base: usize) -> bool {
        let guarantees = [CallingConvention::TAIL, CallingConvention::SWIFTTAIL];
        let is_followed_by_return = || {
            let Frame { code, step, .. } = *self.frame();
            matches!(*code.steps[step + 1].action, crate::program::code::Action::Return(it)
                if it.is_none_or(|it| it.as_register() == Some(code.steps[step].result)))
        };
        let is_bound = call.flags.contains(Flag::MustTail)
            || call.flags.contains(Flag::Tail)
                && guarantees.contains(&call.interface.convention)
                && is_followed_by_return();
        let is_own = |value: &Value| self.memory.is_above(value.pointer(), self.frame().stack);
        is_bound && !self.registers[base..].iter().any(is_own)
    }

    /// Makes the copies of `byval` arguments, and the grants of those that make promises.
    fn hand_over_pointers(
        &mut self,
        code: &Code,
        base: usize,
        call: Option<&Call>,
    ) -> Fallible<()> {
        let caller = self.frames.last().map(|frame| frame.stack);
        let is_tail = call
            .is_some_and(|it| it.flags.contains(Flag::Tail) || it.flags.contains(Flag::MustTail));
        for (index, own) in code.interface.arguments.iter().enumerate() {
            let register = base + index;
            if own.copied.is_some() {
                require_defined(&self.registers[register], "a `byval` argument")?;
            }
            let Value::Pointer(mut pointer) = self.registers[register] else { continue };
            if let Some(shape) = &own.copied {
                let alignment = if own.alignment == 0 { shape.alignment } else { own.alignment };
                let copy = self.push_object(shape.size, alignment)?;
                self.memory.copy(copy, pointer, shape.size)?;
                self.registers[register] = copy.into();
                continue;
            }
            let mut stated =
                call.map_or_else(Terms::default, |it| it.interface.arguments[index].terms.clone());
            stated.set -= own.terms.set;
            if is_tail && caller.is_some_and(|stack| self.memory.is_above(pointer, stack)) {
                stated.set |= Term::Tail;
            }
            // A pointer under two grants has one argument's promises, so one grant holds both.
            let at = if own.terms.is_empty() || stated.set.contains(Term::Tail) {
                self.memory.at
            } else {
                code.location
            };
            let terms = Terms {
                set: stated.set | own.terms.set,
                initializes: own.terms.initializes.clone().or(stated.initializes),
            };
            if !terms.is_empty() {
                pointer = self.memory.grant(pointer, terms, (at, index));
                self.registers[register] = pointer.into();
            }
        }
        Ok(())
    }

    fn variadic_arguments(&self, code: &Code, base: usize, call: Option<&Call>) -> Vec<Argument> {
        let Some(call) = call else { return Vec::new() };
        if let Some(area) = self.areas.last().filter(|_| call.forwards_variadic_arguments) {
            return area.arguments.iter().map(|(_, argument)| argument.clone()).collect();
        }
        let all = call.shapes.iter().zip(&call.interface.arguments).zip(&self.registers[base..]);
        let argument = |((shape, promises), value): (
            (&Shape, &crate::program::promises::Promises),
            &Value,
        )| Argument {
            shape: shape.clone(),
            value: value.clone(),
            copied: promises.copied.clone().map(|shape| (shape, promises.alignment)),
        };
        all.skip(code.interface.signature.parameters.len()).map(argument).collect()
    }

    pub(super) fn list_format(&self) -> Fallible<ListFormat> {
        ListFormat::of(self.program.triple, self.memory.word_size())
    }

    /// Takes the top frame off the stack, because its function has returned or else unwound.
    #[inline]
    pub(super) fn leave(&mut self, has_returned: bool) -> Frame<'p> {
        let frame = self.frames.pop().expect("a function is running");
        self.memory.release(frame.promises, has_returned);
        self.memory.pop_to(frame.stack);
        self.registers.truncate(frame.base);
        let interface = &frame.code.interface;
        if interface.signature.is_variadic {
            self.areas.pop();
        }
        if interface.contract.is_norecurse {
            self.running[frame.code.symbol.index()] = false;
        }
        frame
    }

    pub(super) fn return_from_function(
        &mut self,
        mut value: Value,
        host: &mut dyn Host,
    ) -> Fallible<()> {
        let Frame { code, base, .. } = *self.frame();
        let (interface, at) = (&code.interface, self.memory.at);
        if interface.contract.is_noreturn {
            return Err(broken("this returns from a `noreturn` function", code.location));
        }
        interface.result.check(
            &mut value,
            &interface.signature.result,
            (at, &"the result"),
            &self.memory,
        )?;
        if let Some(index) = interface.returned {
            check_returned(&value, &self.registers[base + index as usize], code.location)?;
        }
        if self.options.trace {
            host.trace(at, &Value::Void);
        }
        match self.leave(true).then {
            Some(then) => self.perform(Effect::Resume(then.with_result(value)), host),
            None => self.finish_call(value, host),
        }
    }

    /// Gives the running call its result.
    pub(super) fn finish_call(&mut self, mut value: Value, host: &mut dyn Host) -> Fallible<()> {
        let (call, at) = (self.frame().call().expect("a call is running"), self.frame().location());
        let Interface { signature, result, contract, .. } = &call.interface;
        if contract.is_noreturn {
            return Err(FaultKind::BrokenPromise.fault("this call is `noreturn`, and it returns"));
        }
        if signature.result.store_size == 0 && !signature.result.is_list() {
            value = Value::Void;
        } else if !(call.flags - Flag::Tail).is_empty() {
            value = float::apply_flags(&signature.result, &value, call.flags, at);
        }
        result.check(
            &mut value,
            &signature.result,
            (at, &"the result of this call"),
            &self.memory,
        )?;
        if let Some(index) = call.interface.returned {
            check_returned(&value, self.get(call.arguments[index as usize]), at)?;
        }
        self.complete(value, call.edges.map(|[normal, _]| normal), host);
        Ok(())
    }
}
