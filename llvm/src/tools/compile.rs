//! Assembly, object files and bitcode.

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{RelocMode, TargetMachine};
use inkwell::values::{AsValueRef, FunctionValue};
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use llvm_sys::target_machine::LLVMTargetMachineRef;
use protocol::target::Target;
use protocol::tools::{Assemble, Code, Compile, Emit, InstructionSpan, Relocation};

use super::guards::guarded;
use super::{describe, load, locate, or_null, prepare, stamp, warnings};
use crate::bridge::{self, Sink};
use crate::messages::{self, Remarks};
use crate::reading::Layout;
use crate::target::{self, Settings};

const LARGEST_OUTPUT: usize = 256 << 20;

/// Their ordinary objects link anywhere, and position-independent ones are another ABI, or none.
const WITHOUT_PIC: [&str; 5] = ["wasm", "avr", "msp430", "xcore", "xtensa"];

unsafe extern "C" {
    fn irlens_isolate_for_code(function: LLVMValueRef);
    fn irlens_generate(
        module: LLVMModuleRef,
        machine: LLVMTargetMachineRef,
        object: bool,
        focus: LLVMValueRef,
        limit: usize,
        result: Sink,
        spans: Sink,
    ) -> bool;
    fn irlens_comment_marker(machine: LLVMTargetMachineRef, marker: Sink);
}

pub(super) fn compile(question: Compile) -> Result<Code, String> {
    let (context, input) = (Context::create(), &question.input);
    let (module, machine) =
        target::read_for_code(&input.target, settings(&question), |it| load(&context, input, it))?;
    let function = prepare(&module, input)?;
    let described = describe(&module, &machine);
    stamp(&module, &machine, &input.target);
    if let Some(function) = function {
        // SAFETY: the function is live.
        unsafe { irlens_isolate_for_code(function.as_value_ref()) };
    }
    if question.is_tagged {
        locate(&module);
    }
    let (product, messages) = messages::collect(&context, Remarks::None, || {
        guarded(|| match question.emit {
            Emit::Bitcode => Ok((bitcode(&module), Vec::new())),
            emit => generate(&module, &machine, emit, function),
        })
    });
    let cannot = |why: String| format!("cannot compile for `{}`: {why}", described.triple);
    let warnings = warnings(&messages).map_err(cannot)?;
    let (bytes, spans) = product.map_err(cannot)?;
    // SAFETY: the machine is live.
    let comment = bridge::text(|sink| unsafe { irlens_comment_marker(machine.as_mut_ptr(), sink) });
    let spans = if question.is_tagged { spans } else { Vec::new() };
    Ok(Code { bytes: bytes.into(), machine: described, warnings, spans, comment })
}

pub(super) fn assemble(Assemble(input): Assemble) -> Result<Vec<u8>, String> {
    Ok(bitcode(&load(&Context::create(), &input, Layout::Written)?))
}

fn settings(question: &Compile) -> Settings {
    use OptimizationLevel::{Aggressive, Default, Less, None};
    let level = [None, Less, Default, Aggressive][usize::from(question.level.min(3))];
    let relocation = match question.relocation {
        Some(Relocation::Static) => RelocMode::Static,
        Some(Relocation::Pic) => RelocMode::PIC,
        Some(Relocation::DynamicNoPic) => RelocMode::DynamicNoPic,
        _ if question.emit == Emit::Obj && has_pic(&question.input.target) => RelocMode::PIC,
        _ => RelocMode::Default,
    };
    Settings { level, relocation }
}

fn has_pic(target: &Target) -> bool {
    let triple = target.triple.as_deref().unwrap_or_default();
    !WITHOUT_PIC.iter().any(|architecture| triple.starts_with(architecture))
}

fn bitcode(module: &Module) -> Vec<u8> {
    let mut bytes = module.write_bitcode_to_memory().as_slice().to_vec();
    // Bitcode is whole words; inkwell counts the NUL that ends the buffer.
    bytes.truncate(bytes.len() / 4 * 4);
    bytes
}

fn generate(
    module: &Module,
    machine: &TargetMachine,
    emit: Emit,
    focus: Option<FunctionValue>,
) -> Result<(Vec<u8>, Vec<InstructionSpan>), String> {
    let (module, machine, focus) = (module.as_mut_ptr(), machine.as_mut_ptr(), or_null(focus));
    let (mut bytes, mut succeeded) = (Vec::new(), false);
    let spans = bridge::json(|spans| {
        let (object, result) = (emit == Emit::Obj, Sink::new(&mut bytes));
        // SAFETY: the module and the machine are live, and the focus is live or null.
        succeeded = unsafe {
            irlens_generate(module, machine, object, focus, LARGEST_OUTPUT, result, spans)
        };
    });
    if succeeded { Ok((bytes, spans)) } else { Err(String::from_utf8_lossy(&bytes).into()) }
}
