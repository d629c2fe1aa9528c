//! What the handlers that compile a slice share.

use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use inkwell::values::FunctionValue;

pub(crate) fn tagged_function<'c>(slice: &Module<'c>) -> Result<FunctionValue<'c>, &'static str> {
    let function = slice.get_functions().find(|function| function.get_subprogram().is_some());
    function.ok_or("LLVM replaces this function as it reads it")
}

/// Runs passes with the vectorizers on, as in `opt -O2`.
pub(crate) fn optimize(
    module: &Module,
    machine: &TargetMachine,
    passes: &str,
) -> Result<(), String> {
    let options = PassBuilderOptions::create();
    options.set_loop_slp_vectorization(true);
    module.run_passes(passes, machine, options).map_err(|error| error.to_string())
}
