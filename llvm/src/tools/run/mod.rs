//! Compiles a function for this machine, and calls it in a process of its own.

mod caller;
mod child;
mod stack;
mod values;

use std::ffi::{CStr, c_char};
use std::mem::ManuallyDrop;
use std::pin::Pin;
use std::ptr::null_mut;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::execution_engine::ExecutionEngine;
use inkwell::module::{Linkage, Module};
use inkwell::targets::TargetMachine;
use llvm_sys::execution_engine::LLVMExecutionEngineGetErrMsg;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::support::LLVMLoadLibraryPermanently;
use protocol::target::{Target, TargetChoice};
use protocol::tools::{Execution, LINE_TAG, Run, Termination};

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

pub(crate) fn run(Run { inputs, call }: Run) -> Result<Execution, String> {
    let context = Context::create();
    let read =
        |input| target::read_for_code(&host(), Settings::default(), |it| load(&context, input, it));
    let (input, others) = inputs.split_first().ok_or("no module was given")?;
    let (module, machine) = read(input)?;
    let function = prepare(&module, input)?.ok_or("no function was named")?;
    // Linking replaces a weak definition, and renames a private one that is in another's way.
    let replaceable = Some(name(function))
        .filter(|_| !matches!(function.get_linkage(), Linkage::Private | Linkage::Internal));
    for other in others {
        link(&context, &module, read(other)?.0)?;
    }
    let function = replaceable.and_then(|name| module.get_function(&name)).unwrap_or(function);
    let is_main = name(function) == "main";
    ffi::isolate_for_running(function.as_cxx());
    ffi::locate_for_running(module.as_cxx(), LINE_TAG);
    let mut record = stack::Record::new().map_err(|error| format!("cannot map memory: {error}"))?;
    ffi::note_returns(function.as_cxx(), record.return_address());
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
    let Compiled { engine, entry, rows } = compiled?;

    let watched = child::watch(&call, result.words(), |slots| {
        record.arm();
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
    let (stdout, stderr, site) = (stdout.into(), stderr.into(), record.site(&rows));
    Ok(Execution { stdout, stderr, termination, site, machine: described })
}

fn link<'c>(context: &'c Context, module: &Module<'c>, other: Module<'c>) -> Result<(), String> {
    // SAFETY: both modules are live, and linking frees the second.
    let link =
        || unsafe { LLVMLinkModules2(module.as_mut_ptr(), ManuallyDrop::new(other).as_mut_ptr()) };
    let (_, messages) = messages::collect(context, RemarkFilter::None, link);
    warnings(&messages).map(drop).map_err(|error| format!("cannot link the modules: {error}"))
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

struct Compiled<'c> {
    engine: ExecutionEngine<'c>,
    entry: extern "C" fn(*mut u64),
    rows: Vec<ffi::LineRow>,
}

fn jit<'c>(module: &Module<'c>) -> Result<Compiled<'c>, String> {
    let engine = module.create_jit_execution_engine(OptimizationLevel::Default);
    let engine = engine.map_err(|error| error.to_string())?;
    // SAFETY: the handle is a pointer to the C++ object, which never moves.
    let rows =
        ffi::compile_with_lines(unsafe { Pin::new_unchecked(&mut *engine.as_mut_ptr().cast()) });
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
    let entry = unsafe { std::mem::transmute::<usize, extern "C" fn(*mut u64)>(address?) };
    Ok(Compiled { engine, entry, rows })
}
