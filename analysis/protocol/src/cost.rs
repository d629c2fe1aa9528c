//! What a function's machine code costs, and whether its loops vectorize.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::allocation::compile_time_limit;
use crate::request::Request;
use crate::target::Target;

/// Compiles a slice at `-O2`, and reads the finished code with the CPU's scheduling model.
#[derive(Serialize, Deserialize)]
pub struct MeasureCode {
    pub slice: String,
    pub target: Target,
    /// Whether to run `default<O2>` first.
    pub optimizes: bool,
}

/// Runs the loop vectorizer on a slice.
#[derive(Serialize, Deserialize)]
pub struct Vectorize {
    pub slice: String,
    pub target: Target,
    /// Whether to run all of `default<O2>`.
    pub optimizes: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MachineCode {
    /// The code outside loops, then each loop without those inside it.
    pub regions: Vec<RegionCost>,
    /// Whether the CPU has a scheduling model. Without one, each instruction counts as one cycle.
    pub has_model: bool,
    pub stack_bytes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RegionCost {
    /// The tag of each machine instruction that has one.
    pub lines: Vec<u32>,
    /// How often the region starts, for each call of the function.
    pub frequency: f64,
    /// The number of its instructions.
    pub size: u32,
    /// A loop's constant trip count, if the request had the function optimized first.
    pub trips: Option<u32>,
    /// What runs each time that it starts.
    pub work: Work,
}

/// What some code runs, with each block weighted by how often it does.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    pub instructions: f64,
    pub micro_operations: f64,
    /// Loads and stores, those of spills included.
    pub accesses: f64,
    pub calls: f64,
    /// The least cycles that the CPU's units and the loop's recurrences allow.
    pub cycles: f64,
}

/// What the vectorizer makes of a loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Vectorization {
    /// The number of lanes, as in `4` or `vscale x 4`.
    Width(String),
    /// Why the loop stays scalar.
    Refused(String),
}

impl Request for MeasureCode {
    const NAME: &'static str = "measure-code";
    type Response = Result<MachineCode, String>;

    fn time_limit(&self) -> Duration {
        compile_time_limit(&self.slice)
    }
}

impl Request for Vectorize {
    const NAME: &'static str = "vectorize";
    /// The outcome for each loop, by the tag of the first instruction of its header.
    type Response = Result<BTreeMap<u32, Vectorization>, String>;

    fn time_limit(&self) -> Duration {
        compile_time_limit(&self.slice)
    }
}

impl MachineCode {
    /// What one call of the function runs.
    pub fn work(&self) -> Work {
        self.regions.iter().map(|region| region.work.times(region.frequency)).sum()
    }
}

impl Work {
    pub fn times(self, count: f64) -> Self {
        Self {
            instructions: self.instructions * count,
            micro_operations: self.micro_operations * count,
            accesses: self.accesses * count,
            calls: self.calls * count,
            cycles: self.cycles * count,
        }
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            instructions: sum.instructions + part.instructions,
            micro_operations: sum.micro_operations + part.micro_operations,
            accesses: sum.accesses + part.accesses,
            calls: sum.calls + part.calls,
            cycles: sum.cycles + part.cycles,
        })
    }
}
