//! What merging asks of LLVM.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::allocation::compile_time_limit;
use crate::request::Request;
use crate::target::Target;

/// How far some loads can move up their block, and some stores down.
#[derive(Serialize, Deserialize)]
pub struct Inspect {
    pub slice: String,
    pub target: Target,
    /// Otherwise the machine's holds.
    pub keeps_layout: bool,
    /// The tag of each access, with the tag that it need not pass.
    pub goals: Vec<[u32; 2]>,
}

impl Request for Inspect {
    const NAME: &'static str = "inspect-accesses";
    type Response = Result<Inspection, String>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Inspection {
    pub data_layout: String,
    /// By tag.
    pub clearances: BTreeMap<u32, Clearance>,
    /// For each address space, the sizes that one fast access can have, and the alignment each needs.
    pub widths: BTreeMap<u32, BTreeMap<u64, u64>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Clearance {
    /// The farthest tag that the access can pass, or else its own.
    pub limit: u32,
    /// The tag of what stops it, if that is for fear of an alias alone.
    pub alias: Option<u32>,
    pub alignment: u64,
    /// How many bytes from a load's address are proven readable there, up to the widest access.
    pub readable: u64,
}

/// Compiles the functions `@irlens.trial.0`, `@irlens.trial.1` and so on.
#[derive(Serialize, Deserialize)]
pub struct Measure {
    pub module: String,
    pub target: Target,
    /// Runs the passes of `default<O2>` that merge accesses first.
    pub optimizes: bool,
}

pub const TRIAL: &str = "irlens.trial.";

impl Request for Measure {
    const NAME: &'static str = "measure-accesses";
    /// By the function's name.
    type Response = Result<BTreeMap<String, Cost>, String>;

    fn time_limit(&self) -> Duration {
        compile_time_limit(&self.module)
    }
}

/// Of machine code, without its volatile accesses, its frame and its return.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cost {
    pub loads: u32,
    pub stores: u32,
    pub instructions: u32,
}

impl Cost {
    pub fn accesses(self) -> u32 {
        self.loads + self.stores
    }
}
