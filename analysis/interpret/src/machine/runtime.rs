//! Calls into the host and the C library, and the library's calls back into the program.

use ir::CallingConvention;

use super::Machine;
use super::calls::broken;
use crate::fault::{Fallible, FaultKind, Outcome, not_modelled, require_defined};
use crate::host::{Host, Reply};
use crate::library::{Builtin, Continuation, Effect, Library, is_string_member};
use crate::memory::site;
use crate::program::SymbolId;
use crate::program::code::Call;
use crate::shape::Kind;
use crate::value::{Location, Pointer, Value};

/// The conventions by which some target calls its C library.
const C_CONVENTIONS: [CallingConvention; 4] = [
    CallingConvention::C,
    CallingConvention::ARM_AAPCS,
    CallingConvention::ARM_AAPCS_VFP,
    CallingConvention::X86_64_SYSV,
];

impl<'p> Machine<'p> {
    pub(super) fn library<'a>(
        &'a mut self,
        host: &'a mut dyn Host,
        arguments: &'a [Value],
        call: Option<&'a Call>,
    ) -> Library<'a> {
        let mut made = site(Location::OUTSIDE);
        made.iter_mut().zip(self.stack()).for_each(|(slot, location)| *slot = location);
        Library {
            program: self.program,
            memory: &mut self.memory,
            state: &mut self.library,
            areas: &self.areas,
            host,
            arguments,
            call,
            site: made,
            name: "",
        }
    }

    pub(super) fn call_declared(
        &mut self,
        symbol: SymbolId,
        call: &Call,
        arguments: &mut [Value],
        host: &mut dyn Host,
    ) -> Fallible<()> {
        let (name, at) = (self.program.name(symbol), self.memory.at);
        let effect = match host.call(name, at, arguments, &mut self.memory) {
            Some(Reply::Return(value)) => Effect::Return(value),
            Some(Reply::Exit) => Effect::Finish(Outcome::Exited(0)),
            None => {
                let mark = self.make_promises(call, arguments);
                let effect = self.call_builtin(symbol, Some(call), arguments, host)?;
                self.memory.release(mark, true);
                match effect {
                    Effect::Return(Value::Pointer(it))
                        if !call.interface.signature.result.is_pointer() =>
                    {
                        Effect::Return(Value::Bits(it.address))
                    }
                    effect => effect,
                }
            }
        };
        self.perform(effect, host)
    }

    fn call_builtin(
        &mut self,
        symbol: SymbolId,
        call: Option<&Call>,
        arguments: &[Value],
        host: &mut dyn Host,
    ) -> Fallible<Effect> {
        let (program, name) = (self.program, self.program.name(symbol));
        let known = self.builtins.get(&symbol).copied().or_else(|| Builtin::named(name));
        let Some(builtin) = known.filter(|_| self.options.has_library) else {
            if name.starts_with("llvm.") {
                return Err(not_modelled(format!("the intrinsic `@{name}`")));
            }
            let help = if is_string_member(name) {
                "compile with `-std=c++20` or later, which puts `std::string` in the module"
            } else {
                "if another module defines it, link that one too"
            };
            return Err(not_modelled(format!("the function `@{name}`")).help(help));
        };
        if let Some(call) = call.filter(|call| call.matched.get() != Some(symbol)) {
            let declared = |fault: Box<crate::Fault>| {
                fault.note(program.location(symbol), "it is declared here")
            };
            if !C_CONVENTIONS.contains(&call.interface.convention) {
                let message = format!(
                    "this call is `{}`, and `@{name}` is a C function",
                    call.interface.convention
                );
                return Err(declared(FaultKind::CallMismatch.fault(message)));
            }
            builtin.check(name, call, program).map_err(declared)?;
            call.matched.set(Some(symbol));
        } else if arguments.len() < builtin.parameters() {
            return Err(FaultKind::CallMismatch.fault(format!("`@{name}` gets too few arguments")));
        }
        self.builtins.insert(symbol, builtin);
        for (number, argument) in (1..).zip(&arguments[..builtin.parameters()]) {
            require_defined(argument, format_args!("argument {number} of `@{name}`"))?;
        }
        (builtin.run)(&mut Library { name, ..self.library(host, arguments, call) })
    }

    /// Does what the library asks for, until the program has a step to take or has ended.
    pub(super) fn perform(&mut self, mut effect: Effect, host: &mut dyn Host) -> Fallible<()> {
        loop {
            effect = match effect {
                Effect::Return(value) => return self.finish_call(value, host),
                Effect::Raise(exception) => return self.raise(exception, host),
                Effect::SetJump(buffer) => return self.set_jump(buffer, host),
                Effect::LongJump(buffer, value) => return self.long_jump(buffer, value, host),
                Effect::Resume(then) => self.library(host, &[], None).resume(then)?,
                Effect::Finish(outcome) => {
                    self.check_may_end()?;
                    self.outcome = Some(outcome);
                    return Ok(());
                }
                Effect::Call { function, arguments, then } => {
                    match self.call_back(function, arguments, then, host)? {
                        Some(effect) => effect,
                        None => return Ok(()),
                    }
                }
            };
        }
    }

    fn check_may_end(&self) -> Fallible<()> {
        let promises = self.frames.iter().rev().flat_map(|frame| {
            let call = frame.call().map(|call| (&call.interface, frame.location()));
            call.into_iter().chain([(&frame.code.interface, frame.code.location)])
        });
        let message = "the program exits during a call that is `willreturn`";
        let mut promises = promises.filter(|(side, _)| side.contract.is_willreturn);
        promises.next().map_or(Ok(()), |(_, at)| Err(broken(message, at)))
    }

    /// Starts a function for the library. It may take fewer arguments than it is offered.
    fn call_back(
        &mut self,
        function: Pointer,
        mut arguments: Vec<Value>,
        then: Continuation,
        host: &mut dyn Host,
    ) -> Fallible<Option<Effect>> {
        let symbol = self.function_at(function)?;
        let name = self.program.name(symbol);
        if !self.program.is_defined(symbol) {
            let Effect::Return(value) = self.call_builtin(symbol, None, &arguments, host)? else {
                return Err(not_modelled(format!("a call of `@{name}` by the C library")));
            };
            return Ok(Some(Effect::Resume(then.with_result(value))));
        }
        let code = self.program.code(symbol)?;
        let signature = &code.interface.signature;
        let fits = |(shape, value): (&crate::Shape, &Value)| {
            !value.is_defined()
                || shape.is_list()
                || shape.is_pointer() == matches!(value, Value::Pointer(_))
        };
        let gives_number = matches!(signature.result.kind, Kind::Integer(_));
        if signature.parameters.len() > arguments.len()
            || !signature.parameters.iter().zip(&arguments).all(fits)
            || then.needs_number() && !gives_number
        {
            let message =
                format!("`@{name}` is `{signature}`, which is not what its caller expects");
            return Err(FaultKind::CallMismatch
                .fault(message)
                .note(code.location, "it is defined here"));
        }
        arguments.truncate(signature.parameters.len());
        let base = self.registers.len();
        self.registers.extend(arguments);
        self.enter(code, base, None, Some(Box::new(then))).map(|()| None)
    }
}
