//! Passes, compiling and running.

mod compile;
mod guards;
mod lists;
mod passes;
mod remarks;
mod rewrite;
mod run;

use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::TargetMachine;
use inkwell::values::{AsValueRef, FunctionValue};
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use protocol::target::Target;
use protocol::tools::{Input, LINE_TAG, Machine};

use crate::bridge::Bytes;
use crate::messages::{self, Kind, Message};
use crate::reading::{self, Layout};
use crate::{Handler, handler};

pub(crate) const HANDLERS: &[Handler] = &[
    handler!(passes::optimize),
    handler!(passes::trace),
    handler!(passes::blame),
    handler!(remarks::remarks),
    handler!(rewrite::rewrite),
    handler!(compile::compile),
    handler!(compile::assemble),
    handler!(run::run),
    handler!(lists::passes),
    handler!(lists::targets),
    handler!(lists::processors),
];

/// A file can make LLVM warn once for each of its instructions.
const MOST_WARNINGS: usize = 20;

/// Why a file was not found: LLVM can open none while it works.
const READS_FILE: &str =
    "its assembly reads a file with `.incbin` or `.include`, which irlens refuses";

unsafe extern "C" {
    fn irlens_locate(module: LLVMModuleRef, tag: Bytes);
}

/// Names the module after its file, and finds the function that the input asks for.
fn prepare<'c>(module: &Module<'c>, input: &Input) -> Result<Option<FunctionValue<'c>>, String> {
    module.set_name(&input.name);
    if module.get_source_file_name().is_empty() {
        module.set_source_file_name(&input.name);
    }
    let find = |place| definitions(module).nth(place).ok_or("LLVM does not see that function");
    Ok(input.function.map(find).transpose()?)
}

fn definitions<'c>(module: &Module<'c>) -> impl Iterator<Item = FunctionValue<'c>> {
    module.get_functions().filter(|function| function.get_first_basic_block().is_some())
}

fn name(function: FunctionValue) -> String {
    function.get_name().to_string_lossy().into()
}

fn or_null(function: Option<FunctionValue>) -> LLVMValueRef {
    function.map_or(std::ptr::null_mut(), |function| function.as_value_ref())
}

/// Turns the input's line tags into debug locations.
fn locate(module: &Module) {
    // SAFETY: the module is live and verified.
    unsafe { irlens_locate(module.as_mut_ptr(), LINE_TAG.into()) }
}

fn describe(module: &Module, machine: &TargetMachine) -> Machine {
    let has_own = |function: FunctionValue| {
        let has = |key| function.get_string_attribute(AttributeLoc::Function, key).is_some();
        has("target-cpu") || has("target-features")
    };
    Machine {
        triple: machine.get_triple().as_str().to_string_lossy().into(),
        cpu: machine.get_cpu().to_string(),
        layout: module.get_data_layout().as_str().to_string_lossy().into(),
        kept_attributes: module.get_functions().any(has_own),
    }
}

/// Gives the machine's CPU and features to each function that has none, as `opt` and `llc` do.
/// Passes and back ends read them there.
fn stamp(module: &Module, machine: &TargetMachine, target: &Target) {
    // A machine fills in defaults of its own, which are not for the module to carry.
    let has_features = target.features.is_some() || target.cpu.as_deref() == Some("native");
    let features = has_features.then(|| machine.get_feature_string().to_string_lossy().into());
    let cpu = target.cpu.as_ref().map(|_| machine.get_cpu().to_string());
    for (key, value) in [("target-cpu", cpu), ("target-features", features)] {
        let Some(value) = value.filter(|value| !value.is_empty()) else { continue };
        let attribute = module.get_context().create_string_attribute(key, &value);
        for function in module.get_functions() {
            if function.get_string_attribute(AttributeLoc::Function, key).is_none() {
                function.add_attribute(AttributeLoc::Function, attribute);
            }
        }
    }
}

/// LLVM's warnings, or its first error.
fn warnings(messages: &[Message]) -> Result<Vec<String>, String> {
    let sentence = |message: &Message| match message.function.as_str() {
        "" => message.text.clone(),
        function => format!("in `@{function}`: {}", message.text),
    };
    if let Some(error) = messages::first_error(messages) {
        let missing_file = ["Could not find incbin", "Could not find include"];
        if missing_file.iter().any(|words| error.text.contains(words)) {
            return Err(READS_FILE.into());
        }
        return Err(sentence(error));
    }
    let warnings = messages.iter().filter(|message| message.kind == Kind::Warning);
    Ok(warnings.take(MOST_WARNINGS).map(sentence).collect())
}

fn load<'c>(context: &'c Context, input: &Input, layout: Layout) -> Result<Module<'c>, String> {
    reading::load_with(context, &input.text, layout).map_err(unloadable)
}

fn unloadable(complaint: String) -> String {
    format!("LLVM rejects the module; `irlens check` explains more\n{complaint}")
}
