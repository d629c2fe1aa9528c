//! The ways in which a run ends.

use std::fmt::Display;

use crate::value::{Location, Value};

#[derive(Clone, Debug)]
pub enum Outcome {
    /// The steps that were allowed have run. The machine can go on.
    Paused,
    Returned(Value),
    Exited(i32),
    Undefined(Box<Fault>),
    /// The program gave up: `abort`, `llvm.trap` or an exception that nothing catches.
    Aborted(Box<Fault>),
    NotModelled(Box<Fault>),
    /// The stack or the memory is used up.
    Limit(Box<Fault>),
}

/// Why the program cannot go on.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// Plain text, with code in backticks.
    pub message: String,
    /// Other places that explain it.
    pub notes: Vec<(Location, String)>,
    pub help: Option<String>,
    /// The instruction at fault, and then the calls that led to it.
    pub stack: Vec<Location>,
}

pub(crate) type Fallible<T> = Result<T, Box<Fault>>;

macro_rules! kinds {
    ($($kind:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FaultKind { $($kind,)* }

        impl FaultKind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }
        }
    };
}

kinds! {
    Poison "poison-use"
    Undef "undef-use"
    Division "invalid-division"
    Unreachable "unreachable-reached"
    Null "null-access"
    OutOfBounds "out-of-bounds"
    UseAfterFree "use-after-free"
    UseAfterScope "use-after-scope"
    Misaligned "misaligned-access"
    ConstantWrite "constant-write"
    InvalidFree "invalid-free"
    InvalidJump "invalid-jump"
    CallMismatch "call-mismatch"
    BrokenPromise "broken-promise"
    InvalidArgument "invalid-argument"
    Leak "leak"
    Abort "abort"
    StackOverflow "stack-overflow"
    MemoryLimit "memory-limit"
    NotModelled "not-modelled"
}

impl FaultKind {
    #[cold]
    pub(crate) fn fault(self, message: impl Into<String>) -> Box<Fault> {
        let message = message.into();
        Box::new(Fault { kind: self, message, notes: Vec::new(), help: None, stack: Vec::new() })
    }
}

impl Fault {
    pub(crate) fn note(mut self: Box<Self>, at: Location, message: impl Into<String>) -> Box<Self> {
        if at != Location::OUTSIDE {
            self.notes.push((at, message.into()));
        }
        self
    }

    pub(crate) fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }
}

impl Outcome {
    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Paused | Self::Returned(_) | Self::Exited(_) => None,
            Self::Undefined(fault)
            | Self::Aborted(fault)
            | Self::NotModelled(fault)
            | Self::Limit(fault) => Some(fault),
        }
    }
}

impl From<Box<Fault>> for Outcome {
    fn from(fault: Box<Fault>) -> Self {
        match fault.kind {
            FaultKind::Abort => Self::Aborted(fault),
            FaultKind::NotModelled => Self::NotModelled(fault),
            FaultKind::StackOverflow | FaultKind::MemoryLimit => Self::Limit(fault),
            _ => Self::Undefined(fault),
        }
    }
}

#[cold]
pub(crate) fn not_modelled(what: impl Display) -> Box<Fault> {
    FaultKind::NotModelled.fault(format!("{what} is not modelled"))
}

/// Fails if any part of `value` is poison or undefined. `what` names its use.
#[inline]
pub(crate) fn require_defined(value: &Value, what: impl Display) -> Fallible<()> {
    if value.is_defined() { Ok(()) } else { Err(undefined_use(value, &what)) }
}

#[cold]
pub(crate) fn undefined_use(value: &Value, what: &dyn Display) -> Box<Fault> {
    let scalar = value.first_undefined().unwrap_or(value);
    if let Value::Poison(poison) = scalar {
        let verb = if value.is_poison() { "is" } else { "holds" };
        return FaultKind::Poison
            .fault(format!("{what} {verb} poison"))
            .note(poison.at, format!("the poison is made here: {}", poison.reason()));
    }
    let origin = scalar.undef_origin().unwrap_or(Location::OUTSIDE);
    FaultKind::Undef
        .fault(format!("{what} depends on bits that were never initialized"))
        .note(origin, "the uninitialized bits come from here")
}

/// A count with its unit, such as "1 byte".
pub(crate) fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}
