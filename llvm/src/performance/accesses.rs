//! Answers what merging asks about loads and stores.

use std::collections::BTreeMap;

use inkwell::context::Context;
use inkwell::values::AsValueRef;
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use llvm_sys::target_machine::LLVMTargetMachineRef;
use protocol::coalescing::{Cost, InspectAccesses, Inspection, MeasureTrials};

use crate::bridge::{self, Sink};
use crate::messages::{self, Remarks};
use crate::reading;
use crate::target::{self, Settings};

/// Those of `default<O2>` that can merge accesses within a block.
const MERGING_PASSES: &str = "function(early-cse,instcombine<no-verify-fixpoint>,\
    aggressive-instcombine,memcpyopt,dse,slp-vectorizer,vector-combine,instcombine<no-verify-fixpoint>)";

unsafe extern "C" {
    fn irlens_inspect_accesses(
        function: LLVMValueRef,
        machine: LLVMTargetMachineRef,
        goals: *const [u32; 2],
        count: usize,
        json: Sink,
    );
    fn irlens_measure_accesses(module: LLVMModuleRef, machine: LLVMTargetMachineRef, json: Sink);
}

pub(super) fn inspect(
    InspectAccesses { slice, target, keeps_layout, goals }: InspectAccesses,
) -> Result<Inspection, String> {
    let (context, settings) = (Context::create(), Settings::default());
    let (module, machine) = if keeps_layout {
        let (module, machine) =
            target::load_for_analysis(&context, slice.as_bytes(), &target, settings)?;
        (module, machine.map_or_else(|| target::machine(&target, settings), Ok)?)
    } else {
        target::load_for_code(&context, slice.as_bytes(), &target, settings)?
    };
    let function = super::tagged_function(&module)?.as_value_ref();
    // SAFETY: the function and the machine are live, and the count is that of the goals.
    Ok(bridge::json(|sink| unsafe {
        irlens_inspect_accesses(function, machine.as_mut_ptr(), goals.as_ptr(), goals.len(), sink);
    }))
}

pub(super) fn measure(question: MeasureTrials) -> Result<BTreeMap<String, Cost>, String> {
    let (context, text) = (Context::create(), question.module.as_bytes());
    let (module, machine) =
        target::load_for_code(&context, text, &question.target, Settings::default())?;
    reading::blank_assembly(&module);
    let (costs, messages) = messages::collect(&context, Remarks::None, || {
        if question.optimizes {
            super::optimize(&module, &machine, MERGING_PASSES)?;
        }
        // SAFETY: both are live.
        Ok(bridge::json(|sink| unsafe {
            irlens_measure_accesses(module.as_mut_ptr(), machine.as_mut_ptr(), sink)
        }))
    });
    messages::first_error(&messages).map_or(costs, |error| Err(error.text.clone()))
}
