//! Requests about the kernels of GPUs.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::request::Request;
use crate::target::Target;
use crate::wording::counted;

/// Asks where the lanes of a kernel's first warp access memory.
#[derive(Serialize, Deserialize)]
pub struct TraceWarp {
    pub slice: String,
    pub target: Target,
    pub queries: Vec<WarpQuery>,
}

/// An instruction that accesses memory. Operands are counted as LLVM stores them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct WarpQuery {
    pub line: u32,
    pub pointer: u32,
    /// An `i1` that must hold for a lane to take part.
    pub guard: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct WarpTrace {
    /// The number of lanes in a warp.
    pub width: u32,
    /// Whether the block's shape is not known, so that a warp is taken to lie in one row.
    pub assumes_one_row: bool,
    /// The block's size in x, if only the bounds of a shared array tell it.
    pub inferred_columns: Option<u32>,
    /// The accesses to global or shared memory in which the lanes are known distances apart.
    pub accesses: Vec<WarpAccess>,
}

#[derive(Serialize, Deserialize)]
pub struct WarpAccess {
    pub line: u32,
    pub is_shared: bool,
    /// A number that the accesses to one object share.
    pub object: u32,
    /// Each lane that takes part, with its address less a part that all the lanes share.
    pub lanes: Vec<(u32, i64)>,
}

/// Has NVIDIA's `ptxas` allocate the registers of one kernel.
#[derive(Serialize, Deserialize)]
pub struct AssemblePtx {
    pub ptx: String,
    pub kernel: String,
}

/// What `ptxas -v` says of a kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PtxasCounts {
    /// The GPU, such as `sm_80`.
    pub gpu: String,
    pub registers: u32,
    pub stack_bytes: u32,
    pub spill_store_bytes: u32,
    pub spill_load_bytes: u32,
    /// The counts without PTX's `debug` option, where it has that and they differ.
    pub without_debug: Option<Box<Self>>,
}

impl Request for TraceWarp {
    const NAME: &'static str = "trace-warp";
    type Response = Result<WarpTrace, String>;
}

impl Request for AssemblePtx {
    const NAME: &'static str = "assemble-ptx";
    type Response = Result<PtxasCounts, String>;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(60)
    }
}

impl PtxasCounts {
    /// How many warps the registers of one multiprocessor can hold.
    pub fn occupancy(&self) -> u32 {
        /// The registers of each of a multiprocessor's four schedulers, for one lane.
        const REGISTERS: u32 = 512;
        let most = match self.gpu.trim_start_matches("sm_").trim_end_matches(['a', 'f']) {
            "75" => 32,
            "86" | "87" | "89" | "110" | "120" | "121" => 48,
            _ => 64,
        };
        most.min(4 * (REGISTERS / self.registers.max(1).next_multiple_of(8)))
    }
}

impl fmt::Display for PtxasCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, ", counted(self.registers, "register"))?;
        match (self.spill_store_bytes, self.spill_load_bytes) {
            (0, 0) => f.write_str("no spills")?,
            (stores, loads) => write!(f, "{stores} bytes of spill stores, {loads} of spill loads")?,
        }
        write!(f, ", {} of local memory per thread", counted(self.stack_bytes, "byte"))
    }
}
