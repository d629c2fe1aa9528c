//! Loads a tool's input, and readies it for its machine.

use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::TargetMachine;
use inkwell::values::FunctionValue;
use protocol::target::Target;
use protocol::tools::{Input, Machine};

use crate::load::Layout;

/// Names the module after its file, and finds the function that the input asks for.
pub(super) fn prepare<'c>(
    module: &Module<'c>,
    input: &Input,
) -> Result<Option<FunctionValue<'c>>, String> {
    module.set_name(&input.name);
    if module.get_source_file_name().is_empty() {
        module.set_source_file_name(&input.name);
    }
    let find = |index| definitions(module).nth(index).ok_or("LLVM does not see that function");
    Ok(input.function.map(find).transpose()?)
}

pub(super) fn definitions<'c>(module: &Module<'c>) -> impl Iterator<Item = FunctionValue<'c>> {
    module.get_functions().filter(|function| function.get_first_basic_block().is_some())
}

pub(super) fn name(function: FunctionValue) -> String {
    function.get_name().to_string_lossy().into()
}

pub(super) fn describe(module: &Module, machine: &TargetMachine) -> Machine {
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
pub(super) fn set_cpu_attributes(module: &Module, machine: &TargetMachine, target: &Target) {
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

pub(super) fn load<'c>(
    context: &'c Context,
    input: &Input,
    layout: &Layout,
) -> Result<Module<'c>, String> {
    crate::load::module(context, &input.text, layout).map_err(load_error)
}

pub(super) fn load_error(error: String) -> String {
    format!("LLVM rejects the module; `irlens check` explains more\n{error}")
}
