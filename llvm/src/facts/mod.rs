//! What LLVM's analyses know about values and loops. The work is in `bridge/facts`.

use inkwell::context::Context;
use inkwell::targets::TargetMachine;
use llvm_sys::prelude::LLVMModuleRef;
use llvm_sys::target_machine::LLVMTargetMachineRef;
use protocol::facts::{Expression, FactsRequest, FactsResponse, HiddenRecurrences};
use protocol::target::Target;
use serde::de::DeserializeOwned;

use crate::bridge::{self, Bytes, Sink};
use crate::target::{self, Settings};
use crate::{Handler, handler};

pub(crate) const HANDLERS: &[Handler] = &[handler!(examine), handler!(hidden_recurrences)];

unsafe extern "C" {
    fn irlens_examine(
        module: LLVMModuleRef,
        machine: LLVMTargetMachineRef,
        query: Bytes,
        json: Sink,
    );
    fn irlens_hidden_recurrences(module: LLVMModuleRef, machine: LLVMTargetMachineRef, json: Sink);
}

fn examine(question: FactsRequest) -> Result<FactsResponse, String> {
    let query = serde_json::to_vec(&question.query).expect("plain data always encodes");
    analyse(&question.slice, &question.target, |module, machine, sink| {
        // SAFETY: `analyse` lends a verified module, and a live machine or none.
        unsafe { irlens_examine(module, machine, (&query).into(), sink) }
    })
}

/// A function that LLVM rejects is the verdict's to report.
fn hidden_recurrences(question: HiddenRecurrences) -> Vec<(u32, Expression)> {
    let found = analyse(&question.slice, &question.target, |module, machine, sink| {
        // SAFETY: as above.
        unsafe { irlens_hidden_recurrences(module, machine, sink) }
    });
    found.unwrap_or_default()
}

fn analyse<T: DeserializeOwned>(
    slice: &str,
    target: &Target,
    answer: impl FnOnce(LLVMModuleRef, LLVMTargetMachineRef, Sink),
) -> Result<T, String> {
    let context = Context::create();
    let (module, machine) =
        target::load_for_analysis(&context, slice.as_bytes(), target, Settings::default())?;
    let raw_machine = machine.as_ref().map_or(std::ptr::null_mut(), TargetMachine::as_mut_ptr);
    Ok(bridge::json(|sink| answer(module.as_mut_ptr(), raw_machine, sink)))
}
