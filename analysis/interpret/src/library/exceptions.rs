//! The unwinder's interface, and the exceptions and statics of the Itanium C++ ABI.

use super::builtin::{ANY_CALL, Table};
use super::{Continuation, Effect, Library};
use crate::fault::{Fallible, FaultKind, not_modelled};
use crate::memory::Allocator;
use crate::value::{Pointer, Value, sign_extend};

pub(super) const FUNCTIONS: Table = &[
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
    ("__cxa_pure_virtual", ANY_CALL, |_| {
        Err(FaultKind::InvalidJump.fault("this calls a pure virtual function"))
    }),
    ("_ZNSt9exceptionD1Ev _ZNSt9exceptionD2Ev", "v:p", |_| Ok(().into())),
    ("__cxa_guard_acquire", "i:p", |it| {
        it.memory.read_integer(it.pointer(0), 1).and_then(|done| it.number(done == 0))
    }),
    ("__cxa_guard_release", "v:p", |it| it.memory.write(it.pointer(0), &[1]).map(Effect::from)),
    ("__cxa_guard_abort", "v:p", |_| Ok(().into())),
];

/// What the unwinder returns when it runs out of calls.
pub(crate) const END_OF_STACK: u64 = 5;
/// The depth to which a class's bases are followed, which only a cycle passes.
const MAX_BASE_DEPTH: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Exceptions {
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

    fn symbol_name(&self, pointer: Pointer) -> &str {
        self.program.symbol_at(self.memory, pointer).map_or("", |symbol| self.program.name(symbol))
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
            (false, false) => self.base(type_info, handler, object, 0)?,
            _ => None,
        };
        let found = adjusted.zip(self.thrown(exception));
        Ok(found.map(|(adjusted, thrown)| thrown.adjusted = adjusted).is_some())
    }

    /// The part of an object of class `own` that is its public base `wanted`.
    fn base(
        &mut self,
        own: Pointer,
        wanted: Pointer,
        object: Pointer,
        depth: usize,
    ) -> Fallible<Option<Pointer>> {
        const VIRTUAL: i64 = 1;
        const PUBLIC: i64 = 2;
        let is_defined =
            self.program.symbol_at(self.memory, own).is_some_and(|it| self.program.is_defined(it));
        if own.address == wanted.address || !is_defined || depth == MAX_BASE_DEPTH {
            return Ok((own.address == wanted.address).then_some(object));
        }
        let (word, table) = (self.memory.word_size(), self.memory.read_pointer(own)?);
        if self.symbol_name(table).contains("__si_class_type_info") {
            let base = self.memory.read_pointer(own.offset(2 * word))?;
            return self.base(base, wanted, object, depth + 1);
        } else if !self.symbol_name(table).contains("__vmi_class_type_info") {
            return Ok(None);
        }
        let signed_word = |it: &mut Self, at| {
            Ok::<_, Box<crate::Fault>>(sign_extend(
                it.memory.read_integer(at, word)?,
                word as u32 * 8,
            ))
        };
        for index in 0..self.memory.read_integer(own.offset(2 * word + 4), 4)? {
            let entry = own.offset(2 * word + 8 + index * 2 * word);
            let (base, flags) =
                (self.memory.read_pointer(entry)?, signed_word(self, entry.offset(word))?);
            let mut offset = flags >> 8;
            if flags & VIRTUAL != 0 {
                let table = self.memory.read_pointer(object)?;
                offset = signed_word(self, table.offset(offset as u64))?;
            }
            let found = self.base(base, wanted, object.offset(offset as u64), depth + 1)?;
            if found.is_some() && flags & PUBLIC != 0 {
                return Ok(found);
            }
        }
        Ok(None)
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

    pub(super) fn free_exception(&mut self, object: Pointer) -> Fallible<Effect> {
        self.memory.free(object, Allocator::Exception, self.site).map(Effect::from)
    }
}
