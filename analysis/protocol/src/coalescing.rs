//! Requests about coalescing loads and stores.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::allocation::compile_time_limit;
use crate::request::Request;
use crate::target::Target;

/// Asks how far some loads can move up their block, and some stores down.
#[derive(Serialize, Deserialize)]
pub struct InspectAccesses {
    pub slice: String,
    pub target: Target,
    /// Whether the slice's data layout holds, and not the machine's.
    pub keeps_layout: bool,
    /// The tag of each access, with the tag that it need not pass.
    pub goals: Vec<[u32; 2]>,
}

impl Request for InspectAccesses {
    const NAME: &'static str = "inspect-accesses";
    type Response = Result<Inspection, String>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Inspection {
    pub data_layout: String,
    /// The limits of each access, by its tag.
    pub accesses: BTreeMap<u32, AccessLimits>,
    /// For each address space, the sizes that one fast access can have, and the alignment each needs.
    pub widths: BTreeMap<u32, BTreeMap<u64, u64>>,
}

/// How far an access can move, and how wide it can become.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct AccessLimits {
    /// The farthest tag that the access can pass, or else its own.
    pub limit: u32,
    /// The tag of what stops it, if only a possible alias does.
    pub alias: Option<u32>,
    pub alignment: u64,
    /// How many bytes from a load's address are proven readable there, up to the widest access.
    pub readable: u64,
}

/// Compiles the functions `@irlens.trial.0`, `@irlens.trial.1` and so on.
#[derive(Serialize, Deserialize)]
pub struct MeasureTrials {
    pub module: String,
    pub target: Target,
    /// Whether to run first the passes of `default<O2>` that coalesce accesses.
    pub optimizes: bool,
}

pub const TRIAL_PREFIX: &str = "irlens.trial.";

impl Request for MeasureTrials {
    const NAME: &'static str = "measure-trials";
    /// The cost of each function, by its name.
    type Response = Result<BTreeMap<String, Cost>, String>;

    fn time_limit(&self) -> Duration {
        compile_time_limit(&self.module)
    }
}

/// The size of machine code, without its volatile accesses, its frame and its return.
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
