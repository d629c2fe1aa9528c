//! What the handlers that compile a slice share.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use inkwell::values::FunctionValue;
use protocol::target::Target;

use crate::load;
use crate::messages::{self, Message, RemarkFilter};
use crate::target::{self, Settings};

/// A slice that is ready for its back end.
pub(crate) struct Slice<'c> {
    context: &'c Context,
    pub module: Module<'c>,
    pub machine: TargetMachine,
    pub function: FunctionValue<'c>,
}

impl<'c> Slice<'c> {
    pub fn load(context: &'c Context, text: &str, target: &Target) -> Result<Self, String> {
        let (module, machine) =
            target::load_for_code(context, text.as_bytes(), target, Settings::default())?;
        load::blank_assembly(&module);
        if let Some(name) = unknown_intrinsic(&module) {
            return Err(format!("LLVM 22 has no `@{name}`, and would compile it as a call"));
        }
        let function = tagged_function(&module)?;
        if function.get_linkage() == Linkage::AvailableExternally {
            function.set_linkage(Linkage::External);
        }
        Ok(Self { context, module, machine, function })
    }

    /// Runs `work`, after `default<O2>` if asked to, and gives LLVM's remarks on both.
    pub fn run<T>(
        &self,
        optimizes: bool,
        remarks: RemarkFilter,
        work: impl FnOnce() -> T,
    ) -> Result<(T, Vec<Message>), String> {
        let (product, messages) = messages::collect(self.context, remarks, || {
            if optimizes {
                self.function.set_linkage(Linkage::External);
                self.module.get_functions().for_each(allow_optimizing);
                optimize(&self.module, &self.machine, "default<O2>")?;
            }
            Ok::<T, String>(work())
        });
        if let Some(error) = messages::first_error(&messages) {
            return Err(format!("the back end fails: {}", error.text));
        }
        Ok((product?, messages))
    }
}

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
