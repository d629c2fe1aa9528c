//! The ways out of a call other than `ret`: unwinding, and `longjmp`.

use ir::Clause;

use super::calls::broken;
use super::{Frame, Machine};
use crate::fault::{Fallible, FaultKind, not_modelled, require_defined};
use crate::host::Host;
use crate::library::END_OF_STACK;
use crate::program::code::{Action, EdgeId, LandingPad};
use crate::value::{Pointer, Value};

/// The personality functions whose choice of a handler is known.
const PERSONALITIES: [&str; 3] =
    ["__gxx_personality_v0", "__gcc_personality_v0", "rust_eh_personality"];
/// The selector of a filter, which is negative.
const FILTERED: u64 = u32::MAX as u64;

/// The selector of a `catch` of this type.
pub(super) fn type_number(type_info: &Value) -> u64 {
    u64::from(type_info.pointer().object) + 1
}

/// Where the call that a frame is running unwinds to.
fn landing_pad<'p>(frame: &Frame<'p>) -> Fallible<Option<(EdgeId, &'p LandingPad)>> {
    let Some([_, edge]) = frame.call().and_then(|call| call.edges) else { return Ok(None) };
    let personality = frame.code.personality.as_deref().unwrap_or_default();
    match &*frame.code.steps[frame.code.edges[edge as usize].target as usize].action {
        Action::LandingPad(pad) if PERSONALITIES.contains(&personality) => Ok(Some((edge, pad))),
        Action::Fail(fault) => Err(fault.clone()),
        _ => Err(not_modelled(format!("the personality function `@{personality}`"))),
    }
}

impl Machine<'_> {
    /// Looks for a handler first, as the unwinder does, and unwinds only if there is one.
    pub(super) fn raise(&mut self, exception: Pointer, host: &mut dyn Host) -> Fallible<()> {
        for index in (0..self.frames.len()).rev() {
            if let Some((_, pad)) = landing_pad(&self.frames[index])?
                && self.selector(pad, exception, host)?.is_some()
            {
                return self.unwind(exception, host);
            }
        }
        match self.library(host, &[], None).thrown_type(exception) {
            Some(ty) => {
                Err(FaultKind::Abort.fault(format!("nothing catches this exception, {ty}")))
            }
            None => self.finish_call(Value::Bits(END_OF_STACK), host),
        }
    }

    pub(super) fn resume(&mut self, value: &Value, host: &mut dyn Host) -> Fallible<()> {
        require_defined(value.lane(0), "the exception")?;
        if self.options.trace {
            host.trace(self.memory.at, &Value::Void);
        }
        self.unwind_frame()?;
        self.unwind(value.lane(0).pointer(), host)
    }

    fn unwind(&mut self, exception: Pointer, host: &mut dyn Host) -> Fallible<()> {
        while let Some(frame) = self.frames.last() {
            if frame.call().is_some_and(|call| call.interface.contract.is_nounwind) {
                let message = "an exception unwinds through this call, which is `nounwind`";
                return Err(FaultKind::BrokenPromise
                    .fault(message)
                    .note(self.memory.at, "it comes from here"));
            }
            if let Some((edge, pad)) = landing_pad(frame)?
                && let Some(selector) =
                    self.selector(pad, exception, host)?.or(pad.is_cleanup.then_some(0))
            {
                self.landing = Value::list([exception.into(), Value::Bits(selector)]);
                self.follow(edge, host);
                return Ok(());
            }
            self.unwind_frame()?;
        }
        Ok(())
    }

    fn unwind_frame(&mut self) -> Fallible<()> {
        let code = self.frame().code;
        if code.interface.contract.is_nounwind {
            let fault =
                broken("an exception unwinds out of a function that is `nounwind`", code.location);
            let is_elsewhere = self.memory.at != self.frame().location();
            return Err(if is_elsewhere {
                fault.note(self.memory.at, "it comes from here")
            } else {
                fault
            });
        } else if self.frames.len() == 1 {
            return Err(FaultKind::Abort.fault("nothing catches this exception"));
        }
        self.leave(false);
        Ok(())
    }

    /// The selector of the first clause that applies to the exception.
    fn selector(
        &mut self,
        pad: &LandingPad,
        exception: Pointer,
        host: &mut dyn Host,
    ) -> Fallible<Option<u64>> {
        let mut library = self.library(host, &[], None);
        for (clause, types) in &pad.clauses {
            let listed = if *clause == Clause::Catch {
                std::slice::from_ref(types)
            } else {
                types.members()
            };
            let mut is_listed = false;
            for type_info in listed {
                is_listed = is_listed || library.catches(type_info.pointer(), exception)?;
            }
            match (clause, is_listed) {
                (Clause::Catch, true) => return Ok(Some(type_number(types))),
                (Clause::Filter, false) => return Ok(Some(FILTERED)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The buffer gets the frame's serial number and its step.
    pub(super) fn set_jump(&mut self, buffer: Pointer, host: &mut dyn Host) -> Fallible<()> {
        let Frame { serial, step, .. } = *self.frame();
        self.memory.write_integer(buffer, 8, serial)?;
        self.memory.write_integer(buffer.offset(8), 4, step as u64)?;
        self.finish_call(Value::Bits(0), host)
    }

    pub(super) fn long_jump(
        &mut self,
        buffer: Pointer,
        value: Value,
        host: &mut dyn Host,
    ) -> Fallible<()> {
        let serial = self.memory.read_integer(buffer, 8)?;
        let step = self.memory.read_integer(buffer.offset(8), 4)? as usize;
        let is_at_call = |&index: &usize| {
            let target = self.frames[index].code.steps.get(step);
            target.is_some_and(|it| matches!(&*it.action, Action::Call(call) if call.interface.signature.result.width() > 1))
        };
        let index = self.frames.binary_search_by_key(&serial, |frame| frame.serial).ok();
        let Some(index) = index.filter(is_at_call) else {
            let message = "no running function has called `setjmp` with this buffer";
            return Err(FaultKind::InvalidJump.fault(message));
        };
        while self.frames.len() > index + 1 {
            self.leave(false);
        }
        self.frame_mut().step = step;
        self.finish_call(value, host)
    }
}
