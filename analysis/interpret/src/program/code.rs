//! A function in the form that runs: types measured, constants evaluated and names resolved.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use ir::{CallingConvention, Clause, Flags};
use itertools::Itertools;

use super::SymbolId;
use super::aliasing::Aliasing;
use super::promises::{Contract, Promises};
use super::shortcuts::Shortcut;
use crate::fault::Fault;
use crate::memory::Terms;
use crate::semantics::Computation;
use crate::shape::Shape;
use crate::value::{Location, Value};

pub(crate) struct Code {
    pub symbol: SymbolId,
    /// The location of the function. Each step has the next one.
    pub location: Location,
    pub interface: Interface,
    /// One step for each instruction.
    pub steps: Box<[Step]>,
    pub edges: Box<[Edge]>,
    pub constants: Box<[Value]>,
    /// One register for each value, by its id, and a last one that takes `void`.
    pub registers: usize,
    pub personality: Option<Rc<str>>,
}

/// One side's idea of a call: the caller's or the callee's.
pub(crate) struct Interface {
    pub signature: Signature,
    pub convention: CallingConvention,
    pub arguments: Box<[Promises]>,
    pub result: Promises,
    pub contract: Contract,
    /// Whether any argument has a promise.
    pub has_promises: bool,
    /// The argument that is `returned`.
    pub returned: Option<u32>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Signature {
    pub result: Shape,
    pub parameters: Box<[Shape]>,
    pub is_variadic: bool,
}

pub(crate) struct Step {
    pub shortcut: Shortcut,
    /// The register that takes the result.
    pub result: u32,
    pub action: Box<Action>,
}

/// A register or a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slot(u32);

/// The index of an [`Edge`].
pub(crate) type EdgeId = u32;

/// The way from one block to another.
#[derive(Default)]
pub(crate) struct Edge {
    /// The step after the block's `phi`s.
    pub target: u32,
    /// The register and the incoming value of each `phi`.
    pub moves: Vec<(u32, Slot)>,
    /// No move reads what an earlier one writes, no `phi` has flags, and no scopes end.
    pub is_plain: bool,
    /// It leads back in a function whose accesses have scopes.
    pub ends_scopes: bool,
}

pub(crate) enum Action {
    Nothing,
    /// `llvm.experimental.noalias.scope.decl`
    NewScope,
    Compute(Computation, Box<[Slot]>),
    /// `is_dormant` says that the object waits for its `llvm.lifetime.start`.
    Allocate {
        size: u64,
        alignment: u64,
        count: Option<Slot>,
        is_dormant: bool,
    },
    Load(MemoryOperand, Promises),
    Store(MemoryOperand, Slot),
    CompareExchange(MemoryOperand, [Slot; 2]),
    /// `atomicrmw`. Without a computation it exchanges.
    Modify(MemoryOperand, Slot, Option<Computation>),
    Phi(Shape, Flags),
    Jump(EdgeId),
    Branch(Slot, [EdgeId; 2]),
    /// The cases in their unsigned order, and the default.
    Switch(Slot, Box<[(Value, EdgeId)]>, EdgeId),
    /// Each destination, by its offset from the function's address.
    IndirectBranch(Slot, Box<[(u64, EdgeId)]>),
    Return(Option<Slot>),
    Call(Call),
    LandingPad(LandingPad),
    Resume(Slot),
    NextArgument(Slot, Shape),
    Unreachable,
    Fail(Box<Fault>),
}

pub(crate) struct MemoryOperand {
    pub address: Slot,
    pub shape: Shape,
    pub alignment: u64,
    pub aliasing: Aliasing,
}

pub(crate) struct LandingPad {
    pub is_cleanup: bool,
    pub clauses: Box<[(Clause, Value)]>,
}

pub(crate) struct Call {
    pub callee: Callee,
    pub arguments: Box<[Slot]>,
    /// The shape of each argument, variadic ones included.
    pub shapes: Box<[Shape]>,
    pub interface: Interface,
    pub flags: Flags,
    /// Where an `invoke` goes on, and where it unwinds to.
    pub edges: Option<[EdgeId; 2]>,
    pub forwards_variadic_arguments: bool,
    /// The functions that `!callees` lists.
    pub candidates: Option<Box<[Value]>>,
    /// What the call itself promises about each pointer, if the callee has no body to take that on.
    pub lent: Box<[(usize, Terms)]>,
    /// The last callee that was found to match the call.
    pub matched: Cell<Option<SymbolId>>,
}

pub(crate) enum Callee {
    Direct(SymbolId),
    Indirect(Slot),
    Computation(Computation),
    Intrinsic(Intrinsic),
}

/// The intrinsics that do more than compute.
pub(crate) enum Intrinsic {
    Nothing,
    Copy {
        may_overlap: bool,
    },
    Set,
    SetPattern,
    Lifetime {
        starts: bool,
    },
    Invariant {
        starts: bool,
    },
    /// `llvm.assume`, with the pointers and the promises of its bundles.
    Assume(Box<[Assumption]>),
    Trap,
    StackSave,
    StackRestore,
    StartArguments,
    CopyArguments,
    ObjectSize,
    LoadRelative,
    TypeNumber,
    /// A load or a store of those lanes that a mask selects.
    Masked {
        is_store: bool,
        lanes: LaneAddresses,
    },
}

pub(crate) struct Assumption {
    pub tag: &'static str,
    pub operands: Box<[Slot]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LaneAddresses {
    Consecutive,
    /// The selected lanes lie side by side.
    Compressed,
    /// Each lane has its own pointer.
    Scattered,
}

impl Slot {
    const CONSTANT: u32 = 1 << 31;

    pub fn register(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn constant(index: usize) -> Self {
        Self(index as u32 | Self::CONSTANT)
    }

    pub fn as_register(self) -> Option<u32> {
        (self.0 < Self::CONSTANT).then_some(self.0)
    }

    pub fn as_constant(self, constants: &[Value]) -> Option<&Value> {
        constants.get(self.0.checked_sub(Self::CONSTANT)? as usize)
    }

    #[inline(always)]
    pub fn read<'a>(self, registers: &'a [Value], constants: &'a [Value]) -> &'a Value {
        let values = if self.0 & Self::CONSTANT == 0 { registers } else { constants };
        &values[(self.0 & !Self::CONSTANT) as usize]
    }
}

impl Code {
    #[inline]
    pub fn locate(&self, step: usize) -> Location {
        Location(self.location.0 + 1 + step as u32)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter().map(Shape::to_string);
        let rest = self.is_variadic.then(|| "...".into());
        write!(f, "{} ({})", self.result, parameters.chain(rest).format(", "))
    }
}
