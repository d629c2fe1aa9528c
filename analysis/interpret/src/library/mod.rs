//! The C library, with glibc's names, and the core of the C++ runtime.
//!
//! Each function reaches memory through the same checks as an instruction does.

mod buffering;
mod builtin;
mod characters;
mod classes;
mod cxx;
mod descriptors;
mod exceptions;
mod float_text;
mod fortified;
mod hashing;
mod heap;
mod lists;
mod math;
mod numbers;
mod options;
mod printing;
mod process;
mod scanning;
mod sorting;
mod streams;
mod strings;
mod system;
mod trees;

pub(crate) use builtin::Builtin;
pub(crate) use cxx::is_string_member;
pub(crate) use exceptions::END_OF_STACK;
use rustc_hash::FxHashMap;

use crate::fault::{Fallible, FaultKind, Outcome, not_modelled};
use crate::host::{Host, SystemCall, SystemReply};
use crate::memory::{Memory, ObjectKind, Site};
use crate::program::Program;
use crate::program::code::Call;
use crate::value::{Pointer, Value, mask, sign_extend};
use crate::variadic::Area;

const ENOMEM: i32 = 12;
const EINVAL: i32 = 22;
const EDOM: i32 = 33;
const ERANGE: i32 = 34;

/// What the library remembers between calls.
#[derive(Clone, Default)]
pub(crate) struct State {
    /// The library's own objects, by name, each made when it is first needed.
    statics: FxHashMap<Vec<u8>, Pointer>,
    /// The open streams, by the address of their `FILE`.
    streams: FxHashMap<u64, streams::Stream>,
    /// Whether standard output is flushed after each line.
    is_interactive: bool,
    /// The functions that `exit` calls, last first, each with its argument.
    handlers: Vec<(Pointer, Pointer)>,
    exceptions: exceptions::Exceptions,
    options: options::Scan,
    random: numbers::Random,
    entropy: numbers::Random,
    /// Where `strtok` goes on.
    token: Option<Pointer>,
    /// The value of each key of `pthread_key_create`.
    keys: Vec<Pointer>,
    /// The time of the first call of `clock`.
    epoch: Option<u64>,
    /// The nanoseconds that the program has slept, which only its own clock shows.
    slept: u64,
}

/// One call of the library.
pub(crate) struct Library<'a> {
    pub program: &'a Program,
    pub memory: &'a mut Memory,
    pub state: &'a mut State,
    pub areas: &'a [Area],
    pub host: &'a mut dyn Host,
    pub name: &'a str,
    pub arguments: &'a [Value],
    /// The instruction, unless the library is calling itself.
    pub call: Option<&'a Call>,
    pub site: Site,
}

/// What the machine is to do for the library.
#[derive(Clone)]
pub(crate) enum Effect {
    Return(Value),
    Call { function: Pointer, arguments: Vec<Value>, then: Continuation },
    Resume(Continuation),
    Finish(Outcome),
    Raise(Pointer),
    SetJump(Pointer),
    LongJump(Pointer, Value),
}

/// Work of the library's that waits for a call into the program.
#[derive(Clone)]
pub(crate) enum Continuation {
    /// The result ends the run.
    Finish,
    Start(Box<process::Start>),
    /// The program's entry has returned. If it is a `main`, its result is the status.
    Entry {
        is_main: bool,
    },
    Exit(Outcome),
    Sort(Box<sorting::Sort>),
    Search(Box<sorting::Search>),
    /// An exception's destructor has run.
    FreeException(Pointer),
    /// The library's function returns this.
    Return(Value),
    /// The call has given this result.
    Done(Box<Continuation>, Value),
}

impl State {
    pub fn new(is_interactive: bool) -> Self {
        Self { is_interactive, ..Self::default() }
    }

    /// The addresses that only the library may still hold.
    pub fn roots(&self) -> impl Iterator<Item = u64> {
        let handlers = self.handlers.iter().map(|(_, argument)| argument);
        self.keys.iter().chain(handlers).map(|pointer| pointer.address)
    }
}

impl Continuation {
    pub fn with_result(self, result: Value) -> Self {
        Self::Done(Box::new(self), result)
    }

    /// Whether the function that is called must return an integer.
    pub fn needs_number(&self) -> bool {
        matches!(self, Self::Sort(_) | Self::Search(_))
    }
}

impl From<Pointer> for Effect {
    fn from(pointer: Pointer) -> Self {
        Self::Return(pointer.into())
    }
}

impl From<()> for Effect {
    fn from((): ()) -> Self {
        Self::Return(Value::Void)
    }
}

impl Library<'_> {
    pub fn resume(&mut self, continuation: Continuation) -> Fallible<Effect> {
        let (continuation, result) = match continuation {
            Continuation::Done(continuation, result) => (*continuation, result),
            continuation => (continuation, Value::Void),
        };
        match continuation {
            Continuation::Finish => self.finish(Outcome::Returned(result)),
            Continuation::Start(start) => self.start(start),
            Continuation::Entry { is_main } => self.end_entry(is_main, result),
            Continuation::Exit(outcome) => self.exit(outcome),
            Continuation::Sort(sort) => self.sort(sort, &result),
            Continuation::Search(search) => self.search(search, &result),
            Continuation::FreeException(object) => self.free_exception(object),
            Continuation::Return(value) | Continuation::Done(_, value) => Ok(Effect::Return(value)),
        }
    }

    fn pointer(&self, index: usize) -> Pointer {
        self.memory.resolve(self.arguments[index].lane(0).pointer())
    }

    fn unsigned(&self, index: usize) -> u64 {
        self.arguments[index].low_bits()
    }

    fn signed(&self, index: usize) -> i64 {
        let width = self.call.map_or(self.int_width(), |call| call.shapes[index].width());
        sign_extend(self.unsigned(index), width)
    }

    fn string(&mut self, index: usize) -> Fallible<Vec<u8>> {
        self.memory.string(self.pointer(index)).map(Vec::from)
    }

    fn int_width(&self) -> u32 {
        builtin::width(b'i', self.program)
    }

    fn int_size(&self) -> u64 {
        (self.int_width() / 8).into()
    }

    /// Returns a struct of two integers, which the target may pack into one.
    fn pair(&self, fields: [u64; 2]) -> Fallible<Effect> {
        let result = self.call.map(|call| &call.interface.signature.result);
        if let Some(result) = result.filter(|result| result.is_list()) {
            let fields = result.members().zip(fields);
            let fields = fields.map(|((_, shape), field)| Value::Bits(field & mask(shape.width())));
            return Ok(Effect::Return(Value::list(fields)));
        }
        let [low, high] = if self.memory.is_big_endian { [fields[1], fields[0]] } else { fields };
        self.number(high << 32 | low & mask(32))
    }

    /// Returns an integer of the call's result type.
    fn number(&self, number: impl Into<i128>) -> Fallible<Effect> {
        let width =
            self.call.map_or(self.int_width(), |call| call.interface.signature.result.width());
        Ok(Effect::Return(Value::Bits(number.into() as u64 & mask(width))))
    }

    fn invalid(&self, problem: impl std::fmt::Display) -> Box<crate::Fault> {
        FaultKind::InvalidArgument.fault(format!("`@{}` {problem}", self.name))
    }

    /// One of the library's own objects, which `fill` sets up the first time.
    fn own_object(
        &mut self,
        name: &[u8],
        (kind, size): (ObjectKind, u64),
        fill: impl FnOnce(&mut Self, Pointer) -> Fallible<()>,
    ) -> Fallible<Pointer> {
        if let Some(&known) = self.state.statics.get(name) {
            return Ok(known);
        }
        let object = self.memory.create(
            kind,
            [size, 16],
            true,
            crate::memory::site(crate::Location::OUTSIDE),
        )?;
        fill(self, object)?;
        self.state.statics.insert(name.into(), object);
        Ok(object)
    }

    /// A string that the program may read and not change.
    fn constant_string(&mut self, text: &[u8]) -> Fallible<Pointer> {
        let size = text.len() as u64 + 1;
        self.own_object(&[b"\"", text].concat(), (ObjectKind::Given, size), |it, object| {
            it.memory.write(object, text).map(|()| it.memory.set_constant(object, true))
        })
    }

    fn errno(&mut self) -> Fallible<Pointer> {
        self.own_object(b"errno", (ObjectKind::Errno, self.int_size()), |_, _| Ok(()))
    }

    /// A call that promises to leave memory alone may still set `errno`, as compilers assume.
    fn set_errno(&mut self, code: i32) -> Fallible<()> {
        let (errno, size) = (self.errno()?, self.int_size());
        self.memory.set_integer(errno, size, code as u64);
        Ok(())
    }

    /// Asks the host. An error sets `errno`, and gives `None`.
    fn system(&mut self, call: SystemCall) -> Fallible<Option<SystemReply>> {
        if !matches!(call, SystemCall::Variable(_) | SystemCall::Folder | SystemCall::Time) {
            self.memory.check_side_effect()?;
        }
        match self.host.system(call) {
            None => Err(not_modelled(format!("the world outside, which `@{}` uses,", self.name))),
            Some(SystemReply::Error(code)) => self.set_errno(code).map(|()| None),
            reply => Ok(reply),
        }
    }

    fn system_number(&mut self, call: SystemCall) -> Fallible<Option<u64>> {
        Ok(self.system(call)?.map(|reply| if let SystemReply::Number(it) = reply { it } else { 0 }))
    }

    fn system_bytes(&mut self, call: SystemCall) -> Fallible<Option<Vec<u8>>> {
        Ok(self
            .system(call)?
            .map(|reply| if let SystemReply::Bytes(it) = reply { it } else { Vec::new() }))
    }

    /// Returns the host's number, or -1.
    fn forward(&mut self, call: SystemCall) -> Fallible<Effect> {
        let number = self.system_number(call)?;
        self.number(number.map_or(-1, i128::from))
    }
}
