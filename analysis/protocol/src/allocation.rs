//! What LLVM's register allocator does with a function.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::gpu::PtxasCounts;
use crate::request::Request;
use crate::target::Target;
use crate::wording::{counted, listed};

/// Compiles a slice at `-O2`, as far as register allocation.
#[derive(Serialize, Deserialize)]
pub struct AllocateRegisters {
    pub slice: String,
    pub target: Target,
    /// Whether to run `default<O2>` first.
    pub optimizes: bool,
    /// Further flags for `llc`.
    pub flags: Vec<String>,
}

impl Request for AllocateRegisters {
    const NAME: &'static str = "allocate-registers";
    /// The error says why LLVM cannot know.
    type Response = Result<Allocation, String>;

    fn time_limit(&self) -> Duration {
        compile_time_limit(&self.slice)
    }

    fn needs_programs(&self) -> bool {
        !self.flags.is_empty()
    }
}

/// The time limit of an automatic compile, which gives up early on a back end that hangs.
pub(super) fn compile_time_limit(text: &str) -> Duration {
    Duration::from_secs((10 + text.len() as u64 / 20_000).min(60))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Allocation {
    pub processor: Processor,
    /// The code outside loops, then each loop without those inside it, which follow it.
    pub regions: Vec<Region>,
    /// The allocas that stay in memory.
    pub slots: Vec<StackSlot>,
    pub resources: Option<Resources>,
    /// For NVPTX, where LLVM allocates nothing, the counts of `ptxas`. A worker leaves them out.
    pub ptxas: Option<PtxasCounts>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Processor {
    pub triple: String,
    pub cpu: String,
    pub features: Vec<String>,
    /// How many registers of each of LLVM's classes the function may use.
    pub classes: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    /// The tag of each machine instruction that has one.
    pub lines: Vec<u32>,
    /// How often the region starts, for each call of the function.
    pub frequency: f64,
    /// The index of the region around a loop.
    pub parent: usize,
    pub spill_counts: SpillCounts,
    /// The instructions that run each time the region starts.
    pub instructions_run: f64,
    /// The calls that run each time the region starts.
    pub calls_run: f64,
    /// The spills that run each time the region starts.
    pub spills_run: f64,
    /// The reloads that run each time the region starts.
    pub reloads_run: f64,
    /// The 32-bit words that are spilled, by the letters that their registers' names start with.
    pub spilled_words: BTreeMap<String, u32>,
    pub reloaded_words: BTreeMap<String, u32>,
    /// For each spill, the tag of the nearest instruction at or before it in its block, or 0.
    pub spill_lines: Vec<u32>,
    /// For each reload, the tag of the nearest instruction at or after it in its block, or 0.
    pub reload_lines: Vec<u32>,
}

/// Spills and reloads, counted as in the allocator's remarks. A folded one is an operand of
/// another instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpillCounts {
    pub spills: u32,
    pub folded_spills: u32,
    pub reloads: u32,
    pub folded_reloads: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct StackSlot {
    /// The tag of its `alloca`, or 0 for a copy that the back end makes of an argument.
    pub line: u32,
    pub bytes: u64,
}

/// The resources of an AMDGPU function. LLVM gives the optional ones only for a kernel or a shader.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Resources {
    pub sgpr_spills: u32,
    pub vgpr_spills: u32,
    pub sgprs: Option<u32>,
    pub vgprs: Option<u32>,
    pub scratch_bytes: Option<u32>,
    pub occupancy: Option<u32>,
}

impl Allocation {
    pub fn spill_counts(&self) -> SpillCounts {
        self.regions.iter().map(|region| region.spill_counts).sum()
    }

    /// The spills in two or three words.
    pub fn brief(&self) -> String {
        let counts = self.spill_counts();
        let (count, noun) = match (&self.resources, &self.ptxas) {
            (Some(resources), _) => (resources.sgpr_spills + resources.vgpr_spills, "spill"),
            (_, Some(counts)) => (counts.spill_store_bytes, "spilled byte"),
            _ => (counts.spills + counts.folded_spills, "spill"),
        };
        if count == 0 { "no spills".into() } else { counted(count, noun) }
    }
}

impl Region {
    /// The spills and reloads that run each time the region starts.
    pub fn traffic(&self) -> f64 {
        self.spills_run + self.reloads_run
    }
}

impl Sum for SpillCounts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            spills: sum.spills + part.spills,
            folded_spills: sum.folded_spills + part.folded_spills,
            reloads: sum.reloads + part.reloads,
            folded_reloads: sum.folded_reloads + part.folded_reloads,
        })
    }
}

impl fmt::Display for Allocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.resources, &self.ptxas) {
            (Some(resources), _) => resources.fmt(f),
            (_, Some(counts)) => counts.fmt(f),
            _ => self.spill_counts().fmt(f),
        }
    }
}

impl fmt::Display for SpillCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.spills, "spill"),
            (self.folded_spills, "folded spill"),
            (self.reloads, "reload"),
            (self.folded_reloads, "folded reload"),
        ];
        let parts = parts.into_iter().filter(|&(count, _)| count > 0);
        match &parts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>()[..] {
            [] => f.write_str("no spills"),
            parts => f.write_str(&listed(parts, "and")),
        }
    }
}

impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vgprs, sgprs) = (self.vgpr_spills, self.sgpr_spills);
        write!(f, "{}, {}", counted(vgprs, "VGPR spill"), counted(sgprs, "SGPR spill"))?;
        if let Some(bytes) = self.scratch_bytes {
            write!(f, ", {} of scratch per lane", counted(bytes, "byte"))?;
        }
        self.occupancy.map_or(Ok(()), |waves| write!(f, ", occupancy {waves}"))
    }
}
