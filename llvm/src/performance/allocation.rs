//! Compiles a slice and reads what the register allocator did.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::values::FunctionValue;
use llvm_sys::prelude::LLVMModuleRef;
use llvm_sys::target_machine::LLVMTargetMachineRef;
use protocol::allocation::{AllocateRegisters, Allocation, Resources};

use crate::bridge::{self, Sink};
use crate::messages::{self, Message, Remarks};
use crate::reading;
use crate::target::{self, Settings};

unsafe extern "C" {
    fn irlens_allocate(module: LLVMModuleRef, machine: LLVMTargetMachineRef, json: Sink);
}

pub(super) fn allocate(question: AllocateRegisters) -> Result<Allocation, String> {
    let context = Context::create();
    let slice = question.slice.as_bytes();
    let (module, machine) =
        target::load_for_code(&context, slice, &question.target, Settings::default())?;
    reading::blank_assembly(&module);
    if let Some(name) = unknown_intrinsic(&module) {
        return Err(format!("LLVM 22 has no `@{name}`, and would compile it as a call"));
    }
    let function = super::tagged_function(&module)?;
    let name = function.get_name().to_string_lossy().into_owned();
    if question.optimizes || function.get_linkage() == Linkage::AvailableExternally {
        function.set_linkage(Linkage::External);
    }
    let (rounds, messages) =
        messages::collect(&context, Remarks::Of(&["kernel-resource-usage"]), || {
            if question.optimizes {
                module.get_functions().for_each(allow_optimizing);
                super::optimize(&module, &machine, "default<O2>")?;
            }
            // SAFETY: both are live.
            let write = |sink: Sink| unsafe {
                irlens_allocate(module.as_mut_ptr(), machine.as_mut_ptr(), sink)
            };
            Ok::<Vec<Allocation>, String>(bridge::json(write))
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
