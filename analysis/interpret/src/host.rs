//! What a machine asks of the world around it.

use num_bigint::BigUint;

use crate::memory::Memory;
use crate::value::{Location, Value};

pub trait Host {
    /// Decides something that the Language Reference leaves open. `None` takes the default.
    fn choose(&mut self, _choice: Choice) -> Option<BigUint> {
        None
    }

    /// Answers a call of a function that is only declared. `None` leaves it to the C library.
    fn call(
        &mut self,
        _name: &str,
        _at: Location,
        _arguments: &[Value],
        _memory: &mut Memory,
    ) -> Option<Reply> {
        None
    }

    /// Hears of each instruction that has run, if the machine traces.
    fn trace(&mut self, _at: Location, _result: &Value) {}

    /// Does what the C library needs from the operating system. `None` if there is none.
    fn system(&mut self, _call: SystemCall) -> Option<SystemReply> {
        None
    }
}

/// A host that takes every default.
pub struct NoHost;

impl Host for NoHost {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub kind: ChoiceKind,
    pub at: Location,
    pub operand: usize,
    /// The position among the scalars of the operand or the result.
    pub lane: usize,
    /// The bits that the answer has.
    pub width: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceKind {
    /// An operand's undefined bits, for this one use. By default they stay undefined.
    Undef,
    /// What `freeze` makes of poison or of undefined bits. The default is zero.
    Freeze,
    /// The bits of a result that is a NaN.
    Nan,
    /// 1 flips the sign of a zero result under `nsz`.
    ZeroSign,
    /// 1 makes `llvm.fmuladd` round once.
    Fuse,
}

#[derive(Clone, Debug)]
pub enum Reply {
    Return(Value),
    /// The call never returns.
    Exit,
}

/// Files are numbered as in POSIX: 0, 1 and 2 are the standard streams.
#[derive(Clone, Copy, Debug)]
pub enum SystemCall<'a> {
    /// Gives the file's number.
    Open(&'a [u8], OpenMode),
    /// Opens a new file that has no name.
    OpenTemporary,
    Close(i32),
    /// Gives at most so many bytes, and none at the end of the file.
    Read(i32, usize),
    Write(i32, &'a [u8]),
    /// Gives the new position.
    Seek(i32, std::io::SeekFrom),
    Remove(&'a [u8]),
    Rename(&'a [u8], &'a [u8]),
    /// Gives the bytes of an environment variable, or an error.
    Variable(&'a [u8]),
    /// Gives the path of the current folder.
    Folder,
    /// Gives the nanoseconds since 1970.
    Time,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct OpenMode {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub create: bool,
    pub truncate: bool,
    /// Fails if the file exists.
    pub exclusive: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SystemReply {
    Number(u64),
    Bytes(Vec<u8>),
    /// A value of `errno`.
    Error(i32),
}
