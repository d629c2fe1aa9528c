//! An allocated object, and what reports say about it.

use rustc_hash::FxHashMap;

use super::contents::Contents;
use super::grants::History;
use crate::fault::{Fault, bytes};
use crate::value::Location;

/// An instruction, and the innermost calls that led to it.
pub(crate) type Site = [Location; 3];

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub address: u64,
    pub size: u64,
    pub(super) generation: u32,
    pub kind: ObjectKind,
    pub(super) state: State,
    pub(super) is_constant: bool,
    /// The memory's clock when the object was made.
    pub(super) birth: u64,
    pub made: Site,
    pub(super) ended: Site,
    pub(super) contents: Contents,
    /// How many arguments of running calls need its accesses recorded.
    pub(super) watchers: u32,
    /// The accesses to each group of bytes while it has watchers.
    pub(super) history: FxHashMap<usize, History>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    Global,
    /// The code of the symbol with this number.
    Function(u32),
    Stack,
    Heap(Allocator),
    /// Memory that the host or the C library owns.
    Given,
    Errno,
}

/// A family of functions that free one another's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Allocator {
    Malloc,
    New,
    NewArray,
    Exception,
    Map,
    Stream,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum State {
    Alive,
    /// An `alloca` outside its `llvm.lifetime` markers.
    Dormant,
    Dead,
    /// A global whose contents are not known, and the message that says so.
    Unknown(Box<str>),
}

impl Allocator {
    pub fn name(self) -> &'static str {
        match self {
            Self::Malloc => "`malloc`",
            Self::New => "`new`",
            Self::NewArray => "`new[]`",
            Self::Exception => "`__cxa_allocate_exception`",
            Self::Map => "`mmap`",
            Self::Stream => "`fopen`",
        }
    }
}

pub(crate) fn site(at: Location) -> Site {
    [at, Location::OUTSIDE, Location::OUTSIDE]
}

impl Object {
    pub(super) fn vacant() -> Self {
        Self {
            address: 0,
            size: 0,
            generation: 0,
            kind: ObjectKind::Given,
            state: State::Dead,
            is_constant: false,
            birth: 0,
            made: site(Location::OUTSIDE),
            ended: site(Location::OUTSIDE),
            contents: Contents::default(),
            watchers: 0,
            history: FxHashMap::default(),
        }
    }

    /// Whether `address` is in the object or at its end.
    #[inline]
    pub fn reaches(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) <= self.size
    }

    pub fn describe(&self) -> String {
        let kind = match self.kind {
            ObjectKind::Function(_) => return "a function".into(),
            ObjectKind::Heap(Allocator::Stream) => return "a `FILE`".into(),
            ObjectKind::Global if self.is_constant => "a constant",
            ObjectKind::Global => "a global",
            ObjectKind::Stack => "a stack object",
            ObjectKind::Heap(_) => "a heap object",
            ObjectKind::Given | ObjectKind::Errno => "an object",
        };
        format!("{kind} of {}", bytes(self.size))
    }

    /// Adds where the object was made, and where its life ended.
    pub fn explain(&self, fault: Box<Fault>) -> Box<Fault> {
        let (made, ended) = match self.kind {
            ObjectKind::Global | ObjectKind::Function(_) => ("defined", ""),
            ObjectKind::Stack => ("allocated", "its life ended here"),
            _ => ("allocated", "it was freed here"),
        };
        let mut fault = fault.note(self.made[0], format!("the object is {made} here"));
        for &caller in &self.made[1..] {
            fault = fault.note(caller, "the object is allocated during this call");
        }
        if self.state != State::Alive {
            fault = fault.note(self.ended[0], ended);
            for &caller in &self.ended[1..] {
                fault = fault.note(caller, "it was freed during this call");
            }
        }
        fault
    }
}
