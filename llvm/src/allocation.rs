//! Compiles a slice and reads what the register allocator did.

use std::collections::BTreeMap;

use inkwell::context::Context;
use protocol::allocation::{
    AllocateRegisters, Allocation, Processor, Region, Resources, SpillCounts, StackSlot,
};

use crate::bridge::AsCxx;
use crate::messages::{Message, RemarkFilter};
use crate::slice::Slice;

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    struct AllocationRound {
        processor: Processor,
        regions: Vec<Region>,
        slots: Vec<StackSlot>,
    }

    struct Processor {
        triple: String,
        cpu: String,
        features: Vec<String>,
        classes: Vec<NamedCount>,
    }

    /// A loop without those inside it, or the code outside loops.
    struct Region {
        lines: Vec<u32>,
        frequency: f64,
        parent: usize,
        calls_run: f64,
        instructions_run: f64,
        spills: Moves,
        reloads: Moves,
    }

    /// Spills or reloads.
    struct Moves {
        plain: u32,
        folded: u32,
        /// How many run each time the region starts.
        run: f64,
        /// The 32-bit words of each plain move, by the letters that start its register's name.
        words: Vec<NamedCount>,
        /// For each move, the tag of the instruction that it serves.
        lines: Vec<u32>,
    }

    struct NamedCount {
        name: String,
        count: u32,
    }

    struct StackSlot {
        line: u32,
        bytes: u64,
    }

    unsafe extern "C++" {
        include!("allocation.h");

        #[namespace = "llvm"]
        type Module = crate::bridge::Module;
        #[namespace = "llvm"]
        type TargetMachine = crate::bridge::TargetMachine;

        /// The state of the tagged function after each round. The module is of no use afterwards.
        fn allocate_registers(
            module: Pin<&mut Module>,
            machine: Pin<&mut TargetMachine>,
        ) -> Vec<AllocationRound>;
    }
}

pub(crate) fn allocate(request: AllocateRegisters) -> Result<Allocation, String> {
    let context = Context::create();
    let slice = Slice::load(&context, &request.slice, &request.target)?;
    let name = slice.function.get_name().to_string_lossy().into_owned();
    let remarks = RemarkFilter::Of(&["kernel-resource-usage"]);
    let (rounds, messages) = slice.run(request.optimizes, remarks, || {
        ffi::allocate_registers(slice.module.as_cxx(), slice.machine.as_cxx())
    })?;
    let rounds = Vec::from_iter(rounds.into_iter().map(Allocation::from));
    let (Some(first), Some(last)) = (rounds.first(), rounds.last()) else {
        return Err("LLVM allocates no registers for this function".into());
    };
    let is_amdgpu = first.processor.triple.starts_with("amdgcn");
    let resources = is_amdgpu.then(|| resources(first, last, &messages, &name));
    // A later round finds registers reserved that an earlier one has used.
    Ok(Allocation { processor: first.processor.clone(), resources, ..last.clone() })
}

/// AMDGPU allocates scalar registers in its first round and vector registers in its last. It
/// reports on kernels and shaders itself, but not on the functions that they call.
fn resources(first: &Allocation, last: &Allocation, messages: &[Message], name: &str) -> Resources {
    let reported = |key| {
        let own = messages.iter().filter(|message| message.function == name);
        own.filter_map(|message| message.argument(key)).find_map(|value| value.parse().ok())
    };
    let spilled = |round: &Allocation, is_scalar: bool| {
        let words = round.regions.iter().flat_map(|region| &region.spilled_words);
        let is_vector = |letters: &str| matches!(letters, "VGPR" | "AGPR");
        words.filter(|(letters, _)| is_vector(letters) != is_scalar).map(|(_, count)| count).sum()
    };
    Resources {
        sgpr_spills: reported("SGPRSpill").unwrap_or_else(|| spilled(first, true)),
        vgpr_spills: reported("VGPRSpill").unwrap_or_else(|| spilled(last, false)),
        sgprs: reported("NumSGPR"),
        vgprs: reported("NumVGPR"),
        scratch_bytes: reported("ScratchSize"),
        occupancy: reported("Occupancy"),
    }
}

impl From<ffi::AllocationRound> for Allocation {
    fn from(ffi::AllocationRound { processor, regions, slots }: ffi::AllocationRound) -> Self {
        let ffi::Processor { triple, cpu, features, classes } = processor;
        let classes = classes.into_iter().map(|class| (class.name, class.count)).collect();
        let slot = |ffi::StackSlot { line, bytes }| StackSlot { line, bytes };
        Self {
            processor: Processor { triple, cpu, features, classes },
            regions: regions.into_iter().map(Into::into).collect(),
            slots: slots.into_iter().map(slot).collect(),
            resources: None,
            ptxas: None,
        }
    }
}

impl From<ffi::Region> for Region {
    fn from(region: ffi::Region) -> Self {
        let (spills, reloads) = (region.spills, region.reloads);
        Self {
            lines: region.lines,
            frequency: region.frequency,
            parent: region.parent,
            calls_run: region.calls_run,
            spill_counts: SpillCounts {
                spills: spills.plain,
                folded_spills: spills.folded,
                reloads: reloads.plain,
                folded_reloads: reloads.folded,
            },
            instructions_run: region.instructions_run,
            spills_run: spills.run,
            reloads_run: reloads.run,
            spilled_words: sum_by_name(spills.words),
            reloaded_words: sum_by_name(reloads.words),
            spill_lines: spills.lines,
            reload_lines: reloads.lines,
        }
    }
}

fn sum_by_name(counts: Vec<ffi::NamedCount>) -> BTreeMap<String, u32> {
    let mut sums = BTreeMap::new();
    for ffi::NamedCount { name, count } in counts {
        *sums.entry(name).or_default() += count;
    }
    sums
}
