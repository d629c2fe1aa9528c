//! Assembly, object files and bitcode.

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{RelocMode, TargetMachine};
use inkwell::values::FunctionValue;
use protocol::tools::{
    Assemble, Code, Compile, Emit, InstructionSpan, LINE_TAG, Relocation, SpillKind,
};

use super::ffi;
use super::guards::guarded;
use super::input::{describe, load, prepare, set_cpu_attributes};
use super::warnings::warnings;
use crate::bridge::{AsCxx, or_null};
use crate::load::Layout;
use crate::messages::{self, RemarkFilter};
use crate::target::{self, Settings};

const MAX_OUTPUT: usize = 256 << 20;

pub(crate) fn compile(request: Compile) -> Result<Code, String> {
    let (context, input) = (Context::create(), &request.input);
    let (module, machine) =
        target::read_for_code(&input.target, settings(&request), |it| load(&context, input, it))?;
    let function = prepare(&module, input)?;
    let described = describe(&module, &machine);
    set_cpu_attributes(&module, &machine, &input.target);
    if let Some(function) = function {
        ffi::isolate_for_code(function.as_cxx());
    }
    if request.is_tagged {
        ffi::locate_instructions(module.as_cxx(), LINE_TAG);
    }
    let (product, messages) = messages::collect(&context, RemarkFilter::None, || {
        guarded(|| match request.emit {
            Emit::Bitcode => Ok((bitcode(&module), Vec::new())),
            emit => generate(&module, &machine, emit, function),
        })
    });
    let cannot = |why: String| format!("cannot compile for `{}`: {why}", described.triple);
    let warnings = warnings(&messages).map_err(cannot)?;
    let (bytes, spans) = product.map_err(cannot)?;
    let comment = ffi::comment_marker(machine.as_cxx());
    let spans = if request.is_tagged { spans } else { Vec::new() };
    Ok(Code { bytes: bytes.into(), machine: described, warnings, spans, comment })
}

pub(crate) fn assemble(Assemble(input): Assemble) -> Result<Vec<u8>, String> {
    Ok(bitcode(&load(&Context::create(), &input, &Layout::default())?))
}

fn settings(request: &Compile) -> Settings {
    use OptimizationLevel::{Aggressive, Default, Less, None};
    let level = [None, Less, Default, Aggressive][usize::from(request.level.min(3))];
    let relocation = match request.relocation_model() {
        Some(Relocation::Static) => RelocMode::Static,
        Some(Relocation::Pic) => RelocMode::PIC,
        Some(Relocation::DynamicNoPic) => RelocMode::DynamicNoPic,
        Option::None => RelocMode::Default,
    };
    Settings { level, relocation }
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
    let (module, machine, focus) = (module.as_cxx(), machine.as_cxx(), or_null(focus.as_ref()));
    let (is_object, mut spans, mut error) = (emit == Emit::Obj, Vec::new(), String::new());
    // SAFETY: the focus is live or null.
    let code = unsafe {
        ffi::generate_code(module, machine, is_object, focus, MAX_OUTPUT, &mut spans, &mut error)
    };
    let bytes = code.as_ref().ok_or(error)?.as_bytes().to_vec();
    Ok((bytes, spans.into_iter().map(Into::into).collect()))
}

impl From<ffi::InstructionSpan> for InstructionSpan {
    fn from(span: ffi::InstructionSpan) -> Self {
        let ffi::InstructionSpan { start, end, line, spill_kind, is_in_focus } = span;
        let spill_kind = match spill_kind {
            ffi::SpillKind::Spill => Some(SpillKind::Spill),
            ffi::SpillKind::Reload => Some(SpillKind::Reload),
            _ => None,
        };
        Self { start, end, line, spill_kind, is_in_focus }
    }
}
