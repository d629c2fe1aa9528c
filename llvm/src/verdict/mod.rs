//! LLVM's verdict on a module.

mod transcript;

use analysis::question::Question;
use analysis::verdict::Disassemble;
use analysis::verdict::questions::{Finding, Locate, Ruling, Source, Verify};
use inkwell::context::Context;
use llvm_sys::prelude::LLVMContextRef;

use crate::bridge::{self, Bytes, Sink};
use crate::{Handler, handler};

pub(crate) const HANDLERS: &[Handler] =
    &[handler!(verify), handler!(locate), handler!(disassemble)];

/// Past this size, freeing a module takes longer than starting a new worker.
const BULKY: usize = 4 << 20;

const LONGEST_MESSAGE: usize = 500;

#[repr(C)]
struct RawRuling {
    parses: bool,
    verifies: bool,
    broken_debug_info: bool,
    offset: i64,
}

unsafe extern "C" {
    fn irlens_rule(context: LLVMContextRef, text: Bytes, complaints: Sink) -> RawRuling;
    fn irlens_transcribe(text: Bytes, json: Sink);
    safe fn irlens_disassemble(bitcode: Bytes, text: Sink) -> bool;
}

fn verify(Verify(source): Verify<'static>) -> Ruling {
    let context = Context::create();
    let bulky = source.0.len() > BULKY;
    // SAFETY: a NUL follows the text, and the context is live.
    let (ruling, complaints) = terminated(source, |text| {
        bridge::bytes(|sink| unsafe { irlens_rule(context.raw(), text, sink) })
    });
    if bulky {
        std::mem::forget(context);
        crate::retire();
    }
    let complaints = String::from_utf8_lossy(&complaints[..complaints.len().min(LONGEST_MESSAGE)]);
    let message = complaints.lines().next().unwrap_or_default().to_owned();
    match ruling {
        RawRuling { parses: false, offset, .. } => {
            Ruling::DoesNotParse { offset: offset.try_into().ok(), message }
        }
        RawRuling { verifies: false, .. } => Ruling::DoesNotVerify(message),
        RawRuling { broken_debug_info: true, .. } => Ruling::AcceptedWithoutDebugInfo(message),
        _ => Ruling::Accepted,
    }
}

fn locate(Locate(source): Locate<'static>) -> Vec<Finding> {
    // SAFETY: a NUL follows the text.
    transcript::findings(terminated(source, |text| {
        bridge::json(|sink| unsafe { irlens_transcribe(text, sink) })
    }))
}

fn terminated<T>(source: Source, read: impl FnOnce(Bytes) -> T) -> T {
    let mut text = source.0.into_owned();
    text.push(0);
    read((&text[..text.len() - 1]).into())
}

fn disassemble(question: Disassemble) -> <Disassemble as Question>::Answer {
    match bridge::bytes(|sink| irlens_disassemble((&question.bitcode).into(), sink)) {
        (true, text) => Ok(text.into()),
        (false, complaint) => Err(String::from_utf8_lossy(&complaint).into()),
    }
}
