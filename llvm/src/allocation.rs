//! Compiles a slice and reads what the register allocator did.

use std::collections::BTreeMap;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::values::FunctionValue;
use protocol::allocation::{
    AllocateRegisters, Allocation, Processor, Region, Resources, SpillCounts, StackSlot,
};

use crate::bridge::AsCxx;
use crate::load;
use crate::messages::{self, Message, RemarkFilter};
use crate::target::{self, Settings};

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
        has_inner_loops: bool,
        has_calls: bool,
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
    let slice = request.slice.as_bytes();
    let (module, machine) =
        target::load_for_code(&context, slice, &request.target, Settings::default())?;
    load::blank_assembly(&module);
    if let Some(name) = unknown_intrinsic(&module) {
        return Err(format!("LLVM 22 has no `@{name}`, and would compile it as a call"));
    }
    let function = crate::slice::tagged_function(&module)?;
    let name = function.get_name().to_string_lossy().into_owned();
    if request.optimizes || function.get_linkage() == Linkage::AvailableExternally {
        function.set_linkage(Linkage::External);
    }
    let (rounds, messages) =
        messages::collect(&context, RemarkFilter::Of(&["kernel-resource-usage"]), || {
            if request.optimizes {
                module.get_functions().for_each(allow_optimizing);
                crate::slice::optimize(&module, &machine, "default<O2>")?;
            }
            let rounds = ffi::allocate_registers(module.as_cxx(), machine.as_cxx());
            Ok::<Vec<Allocation>, String>(rounds.into_iter().map(Into::into).collect())
        });
    if let Some(error) = messages::first_error(&messages) {
        return Err(format!("the back end fails: {}", error.text));
    }
    let rounds = rounds?;
    let (Some(first), Some(last)) = (rounds.first(), rounds.last()) else {
        return Err("LLVM allocates no registers for this function".into());
    };
    let is_amdgpu = first.processor.triple.starts_with("amdgcn");
    let resources = is_amdgpu.then(|| resources(first, last, &messages, &name));
    // A later round finds registers reserved that an earlier one has used.
    Ok(Allocation { processor: first.processor.clone(), resources, ..last.clone() })
}

fn unknown_intrinsic(module: &Module) -> Option<String> {
    let name = |function: FunctionValue| function.get_name().to_string_lossy().into_owned();
    let unknown = module.get_functions().filter(|function| function.get_intrinsic_id() == 0);
    unknown.map(name).find(|name| name.starts_with("llvm."))
}

/// Clang adds `noinline` to every `optnone` function.
fn allow_optimizing(function: FunctionValue) {
    let [optnone, noinline] = ["optnone", "noinline"].map(Attribute::get_named_enum_kind_id);
    if function.get_enum_attribute(AttributeLoc::Function, optnone).is_some() {
        function.remove_enum_attribute(AttributeLoc::Function, optnone);
        function.remove_enum_attribute(AttributeLoc::Function, noinline);
    }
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
        }
    }
}

impl From<ffi::Region> for Region {
    fn from(region: ffi::Region) -> Self {
        let (spills, reloads) = (region.spills, region.reloads);
        Self {
            lines: region.lines,
            frequency: region.frequency,
            has_inner_loops: region.has_inner_loops,
            has_calls: region.has_calls,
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
