//! What makes an instruction atomic.

use crate::keywords::keywords;

/// The atomic part of a `load`, `store`, `fence`, `cmpxchg` or `atomicrmw`.
#[derive(Clone, Debug)]
pub struct Atomic {
    pub ordering: AtomicOrdering,
    /// The ordering of a `cmpxchg` that finds another value than it expects.
    pub failure_ordering: Option<AtomicOrdering>,
    /// What an `atomicrmw` computes.
    pub operation: Option<AtomicOperation>,
    pub scope: SyncScope,
}

/// The threads with which an atomic instruction synchronizes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyncScope {
    System,
    SingleThread,
    /// A scope that the target defines, such as `agent`.
    Target(Box<[u8]>),
}

keywords! {
    pub enum AtomicOrdering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcquireRelease = "acq_rel",
        SequentiallyConsistent = "seq_cst",
    }

    pub enum AtomicOperation {
        Xchg = "xchg", Add = "add", Sub = "sub",
        And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin",
        FAdd = "fadd", FSub = "fsub",
        FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
        FMaximumNum = "fmaximumnum", FMinimumNum = "fminimumnum",
        UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap",
        USubCond = "usub_cond", USubSat = "usub_sat",
    }
}
