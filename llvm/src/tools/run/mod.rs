//! Compiles a function for this machine, and calls it in a process of its own.

mod caller;
mod child;
mod values;

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::execution_engine::ExecutionEngine;
use inkwell::module::{Linkage, Module};
use inkwell::targets::TargetMachine;
use llvm_sys::execution_engine::LLVMExecutionEngineGetErrMsg;
use llvm_sys::support::LLVMLoadLibraryPermanently;
use protocol::target::{Target, TargetChoice};
use protocol::tools::{Execution, Run, Termination};

use super::ffi;
use super::guards::guarded;
use super::input::{describe, load, name, prepare, set_cpu_attributes};
use super::warnings::warnings;
use crate::bridge::AsCxx;
use crate::messages::{self, RemarkFilter};
use crate::target::{self, Settings};

/// What a C or C++ compiler's driver would link. The C library is loaded already.
const LIBRARIES: [&CStr; 4] =
    [c"libm.so.6", c"libgcc_s.so.1", c"libatomic.so.1", c"libstdc++.so.6"];

pub(crate) fn run(Run { input, call }: Run) -> Result<Execution, String> {
    let context = Context::create();
    let (module, machine) =
        target::read_for_code(&host(), Settings::default(), |it| load(&context, &input, it))?;
    let function = prepare(&module, &input)?.ok_or("no function was named")?;
    let is_main = name(function) == "main";
    ffi::isolate_for_running(function.as_cxx());
    let arguments = if is_main {
        caller::Arguments::Command(&input.name, &call.arguments)
    } else {
        caller::Arguments::Values(&call.arguments)
    };
    let result = caller::add(&context, &module, function, arguments)?;
    define_startup_symbols(&module);
    let described = describe(&module, &machine);
    // Without it, an intrinsic such as `crc32` would not compile on a CPU that has it.
    let native = Target { cpu: Some("native".into()), ..host() };
    set_cpu_attributes(
        &module,
        &target::machine(&native, Settings::default()).unwrap_or(machine),
        &native,
    );

    for library in LIBRARIES {
        // SAFETY: the name ends in a NUL. A missing library only leaves its symbols missing.
        unsafe { LLVMLoadLibraryPermanently(library.as_ptr()) };
    }
    let (compiled, messages) =
        messages::collect(&context, RemarkFilter::None, || guarded(|| jit(&module)));
    warnings(&messages)?;
    let (engine, entry) = compiled?;

    let watched = child::watch(&call, result.words(), |slots| {
        engine.run_static_constructors();
        entry(slots.as_mut_ptr());
        engine.run_static_destructors();
    });
    let child::ChildOutput { stdout, stderr, termination } =
        watched.map_err(|error| format!("cannot start a process: {error}"))?;
    let termination = match termination {
        Ok(slots) if is_main => {
            Termination::Exited(slots.first().map_or(0, |&status| status as i32))
        }
        Ok(slots) => Termination::Returned(result.show(&slots)),
        Err(termination) => termination,
    };
    // The worker ends after this response, and freeing the code would only take time.
    std::mem::forget(engine);
    Ok(Execution { stdout: stdout.into(), stderr: stderr.into(), termination, machine: described })
}

fn host() -> Target {
    let triple = Some(TargetMachine::get_default_triple().as_str().to_string_lossy().into_owned());
    let explicit = TargetChoice { triple: triple.clone(), cpu: None, features: None };
    Target { triple, cpu: None, features: None, explicit }
}

/// C++ registers destructors with an address that a linker's start-up files would supply.
fn define_startup_symbols(module: &Module) {
    if let Some(handle) = module.get_global("__dso_handle").filter(|g| g.is_declaration()) {
        handle.set_name("");
        let byte = module.get_context().i8_type();
        let defined = module.add_global(byte, None, "__dso_handle");
        defined.set_initializer(&byte.const_zero());
        defined.set_linkage(Linkage::Internal);
        handle.as_pointer_value().replace_all_uses_with(defined.as_pointer_value());
    }
}

fn jit<'c>(module: &Module<'c>) -> Result<(ExecutionEngine<'c>, extern "C" fn(*mut u64)), String> {
    let engine = module.create_jit_execution_engine(OptimizationLevel::Default);
    let engine = engine.map_err(|error| error.to_string())?;
    let address = engine.get_function_address(caller::NAME).map_err(|error| error.to_string());
    let mut error: *mut c_char = null_mut();
    // SAFETY: the engine is live, and sets `error` to a string when it returns true.
    if unsafe { LLVMExecutionEngineGetErrMsg(engine.as_mut_ptr(), &mut error) } != 0 {
        // SAFETY: as above.
        let error = unsafe { CStr::from_ptr(error) }.to_string_lossy();
        return Err(match error.trim().strip_prefix("Symbol not found: ") {
            Some(name) => {
                format!("`@{name}` is defined neither in the module nor in the C library")
            }
            None => error.into(),
        });
    }
    // SAFETY: `caller::add` gave the function this type.
    Ok((engine, unsafe { std::mem::transmute::<usize, extern "C" fn(*mut u64)>(address?) }))
}
