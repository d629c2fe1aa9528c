//! What code generation does with a function.

mod allocation;

use allocation::allocate;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;

use crate::{Handler, handler};

pub(crate) const HANDLERS: &[Handler] = &[handler!(allocate)];

/// With the vectorizers on, as in `opt -O2`.
fn optimize(module: &Module, machine: &TargetMachine, passes: &str) -> Result<(), String> {
    let options = PassBuilderOptions::create();
    options.set_loop_slp_vectorization(true);
    module.run_passes(passes, machine, options).map_err(|error| error.to_string())
}
