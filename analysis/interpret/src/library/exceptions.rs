//! The unwinder's interface, and the exceptions of the Itanium C++ ABI.

use super::builtin::Table;
use super::{Continuation, Effect, Library};
use crate::fault::{Fallible, FaultKind, not_modelled};
use crate::memory::Allocator;
use crate::value::{Pointer, Value};

pub(crate) const FUNCTIONS: Table = &[
    ("_Unwind_RaiseException", "i:p", |it| Ok(Effect::Raise(it.pointer(0)))),
    // No machine code is on the stack, so a backtrace is empty.
    ("_Unwind_Backtrace", "i:pp", |it| it.number(END_OF_STACK)),
    ("_Unwind_DeleteException", "v:p", |it| {
        const FOREIGN_EXCEPTION_CAUGHT: u64 = 1;
        let function = it.memory.read_pointer(it.pointer(0).offset(8))?;
        let arguments = vec![Value::Bits(FOREIGN_EXCEPTION_CAUGHT), it.pointer(0).into()];
        let then = Continuation::Return(Value::Void);
        Ok(if function.is_null() { ().into() } else { Effect::Call { function, arguments, then } })
    }),
    ("__cxa_allocate_exception", "p:z", |it| {
        it.heap_object(Allocator::Exception, [it.unsigned(0), 1], false).map(Effect::from)
    }),
    ("__cxa_free_exception", "v:p", |it| it.free_exception(it.pointer(0))),
    ("__cxa_throw", "v:ppp", |it| {
        let [object, type_info, destructor] = [0, 1, 2].map(|index| it.pointer(index));
        let thrown = Thrown {
            object,
            type_info,
            destructor,
            adjusted: object,
            handlers: 0,
            is_flying: true,
        };
        it.state.exceptions.thrown.push(thrown);
        Ok(Effect::Raise(object))
    }),
    ("__cxa_get_exception_ptr", "p:p", |it| {
        Ok(it.thrown(it.pointer(0)).map_or(Pointer::NULL, |it| it.adjusted).into())
    }),
    ("__cxa_begin_catch", "p:p", |it| {
        let object = it.pointer(0);
        let thrown = it
            .thrown(object)
            .ok_or_else(|| not_modelled("catching another language's exception in C++"))?;
        (thrown.handlers, thrown.is_flying) = (thrown.handlers + 1, false);
        let adjusted = thrown.adjusted;
        it.state.exceptions.caught.push(object);
        Ok(adjusted.into())
    }),
    ("__cxa_end_catch", "v:", |it| it.end_catch()),
    ("__cxa_rethrow", "v:", |it| {
        let object = it.state.exceptions.caught.last().copied();
        let thrown = object.and_then(|object| it.thrown(object));
        let thrown = thrown.ok_or_else(|| {
            FaultKind::Abort.fault("this rethrows, and no exception is being handled")
        })?;
        thrown.is_flying = true;
        Ok(Effect::Raise(thrown.object))
    }),
    ("_ZSt19uncaught_exceptionsv", "i:", |it| {
        it.number(it.state.exceptions.thrown.iter().filter(|it| it.is_flying).count() as u64)
    }),
    (
        "_ZSt9terminatev",
        "v:",
        |_| Err(FaultKind::Abort.fault("the program calls `std::terminate`")),
    ),
];

/// What the unwinder returns when it runs out of calls.
pub(crate) const END_OF_STACK: u64 = 5;

#[derive(Clone, Default)]
pub(crate) struct Exceptions {
    thrown: Vec<Thrown>,
    /// The exceptions whose handlers are running, innermost last.
    caught: Vec<Pointer>,
}

/// A C++ exception. Landing pads get the address of its object.
#[derive(Clone)]
struct Thrown {
    object: Pointer,
    type_info: Pointer,
    destructor: Pointer,
    /// The object as the handler's type sees it.
    adjusted: Pointer,
    handlers: u32,
    is_flying: bool,
}

impl Library<'_> {
    fn thrown(&mut self, object: Pointer) -> Option<&mut Thrown> {
        self.state.exceptions.thrown.iter_mut().rev().find(|it| it.object.address == object.address)
    }

    /// The type of a C++ exception, for a report.
    pub fn thrown_type(&mut self, exception: Pointer) -> Option<String> {
        let type_info = self.thrown(exception)?.type_info;
        Some(format!("whose type is `@{}`", self.symbol_name(type_info)))
    }

    /// Whether a handler of this type takes the exception. Null takes any.
    pub fn catches(&mut self, handler: Pointer, exception: Pointer) -> Fallible<bool> {
        let Some(&mut Thrown { object, type_info, .. }) = self.thrown(exception) else {
            return Ok(handler.is_null());
        };
        let is_pointer = |it: &Self, type_info| it.symbol_name(type_info).starts_with("_ZTIP");
        let adjusted = match (is_pointer(self, handler), is_pointer(self, type_info)) {
            _ if handler.is_null() => Some(object),
            (true, true) if handler.address == type_info.address => {
                Some(self.memory.read_pointer(object)?)
            }
            (true, true) => return Err(not_modelled("catching a pointer as one of another type")),
            (false, false) => self.public_base(type_info, object, handler)?,
            _ => None,
        };
        let found = adjusted.zip(self.thrown(exception));
        Ok(found.map(|(adjusted, thrown)| thrown.adjusted = adjusted).is_some())
    }

    fn end_catch(&mut self) -> Fallible<Effect> {
        let object = self.state.exceptions.caught.pop();
        let Some(thrown) = object.and_then(|object| self.thrown(object)) else {
            return Err(self.invalid("is called, and no exception is being handled"));
        };
        thrown.handlers -= 1;
        let Thrown { object, destructor: function, handlers: 0, is_flying: false, .. } = *thrown
        else {
            return Ok(().into());
        };
        self.state.exceptions.thrown.retain(|it| it.object != object);
        if function.is_null() {
            return self.free_exception(object);
        }
        Ok(Effect::Call {
            function,
            arguments: vec![object.into()],
            then: Continuation::FreeException(object),
        })
    }

    pub fn free_exception(&mut self, object: Pointer) -> Fallible<Effect> {
        self.memory.free(object, Allocator::Exception, self.site).map(Effect::from)
    }
}
