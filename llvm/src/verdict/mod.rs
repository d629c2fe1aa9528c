//! LLVM's verdict on a module.

mod transcript;

use inkwell::context::Context;
use llvm_sys::prelude::LLVMContextRef;
use protocol::bitcode::Disassemble;
use protocol::request::Request;
use protocol::verify::{LocateFailures, ModuleText, VerifierMessage, Verify, VerifyResult};

use crate::bridge::{self, Bytes, Sink};
use crate::{Handler, handler};

pub(crate) const HANDLERS: &[Handler] =
    &[handler!(verify), handler!(locate), handler!(disassemble)];

/// Past this size, freeing a module takes longer than starting a new worker.
const BULKY: usize = 4 << 20;

const LONGEST_MESSAGE: usize = 500;

#[repr(C)]
struct RawVerifyResult {
    parses: bool,
    verifies: bool,
    has_debug_info: bool,
    broken_debug_info: bool,
    unversioned_debug_info: bool,
    offset: i64,
}

unsafe extern "C" {
    fn irlens_rule(context: LLVMContextRef, text: Bytes, complaints: Sink) -> RawVerifyResult;
    fn irlens_transcribe(context: LLVMContextRef, text: Bytes, json: Sink);
    safe fn irlens_disassemble(bitcode: Bytes, text: Sink) -> bool;
}

fn verify(Verify(source): Verify<'static>) -> VerifyResult {
    // SAFETY: `read` keeps its promises.
    let (ruling, complaints) = read(source, |context, text| {
        bridge::bytes(|sink| unsafe { irlens_rule(context, text, sink) })
    });
    let complaints = String::from_utf8_lossy(&complaints[..complaints.len().min(LONGEST_MESSAGE)]);
    let message = complaints.lines().next().unwrap_or_default().to_owned();
    match ruling {
        RawVerifyResult { parses: false, offset, .. } => {
            VerifyResult::DoesNotParse { offset: offset.try_into().ok(), message }
        }
        RawVerifyResult { verifies: false, .. } => VerifyResult::DoesNotVerify(message),
        RawVerifyResult { broken_debug_info: true, .. } => {
            VerifyResult::AcceptedWithoutDebugInfo(message)
        }
        RawVerifyResult { unversioned_debug_info: true, .. } => {
            VerifyResult::AcceptedWithoutDebugVersion
        }
        RawVerifyResult { has_debug_info, .. } => VerifyResult::Accepted { has_debug_info },
    }
}

fn locate(LocateFailures(mut source): LocateFailures<'static>) -> Vec<VerifierMessage> {
    // LLVM counts columns from a lone CR, but not lines, so its places would lead nowhere.
    let text = source.0.to_mut();
    for at in 0..text.len() {
        if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
            text[at] = b'\n';
        }
    }
    // SAFETY: `read` keeps its promises.
    transcript::findings(read(source, |context, text| {
        bridge::json(|sink| unsafe { irlens_transcribe(context, text, sink) })
    }))
}

/// Calls `parse` with a live context, and with text that a NUL follows.
fn read<T>(source: ModuleText, parse: impl FnOnce(LLVMContextRef, Bytes) -> T) -> T {
    let context = Context::create();
    let mut text = source.0.into_owned();
    text.push(0);
    let result = parse(context.raw(), (&text[..text.len() - 1]).into());
    if text.len() > BULKY {
        std::mem::forget(context);
        crate::retire();
    }
    result
}

fn disassemble(question: Disassemble) -> <Disassemble as Request>::Response {
    match bridge::bytes(|sink| irlens_disassemble((&question.bitcode).into(), sink)) {
        (true, text) => Ok(text.into()),
        (false, complaint) => Err(String::from_utf8_lossy(&complaint).into()),
    }
}
