//! Whether LLVM accepts a module, and where it finds fault.

mod ffi;
mod transcript;

use std::pin::Pin;

use inkwell::context::Context;
use protocol::verify::{LocateFailures, ModuleText, VerifierMessage, Verify, VerifyResult};

use crate::bridge::{AsCxx, LLVMContext};
use crate::confinement;

/// Past this size, freeing a module takes longer than starting a new worker.
const MAX_FREED_BYTES: usize = 4 << 20;

pub(crate) fn verify(Verify(text): Verify<'static>) -> VerifyResult {
    // SAFETY: `with_context` adds the NUL.
    let result = with_context(text, |context, text| unsafe { ffi::verify_text(context, text) });
    let message = result.message.lines().next().unwrap_or_default().to_owned();
    if !result.parses {
        VerifyResult::DoesNotParse { offset: result.offset.try_into().ok(), message }
    } else if !result.verifies {
        VerifyResult::DoesNotVerify(message)
    } else if result.has_broken_debug_info {
        VerifyResult::AcceptedWithoutDebugInfo(message)
    } else if result.has_unversioned_debug_info {
        VerifyResult::AcceptedWithoutDebugVersion
    } else {
        VerifyResult::Accepted { has_debug_info: result.has_debug_info }
    }
}

pub(crate) fn locate_failures(
    LocateFailures(mut source): LocateFailures<'static>,
) -> Vec<VerifierMessage> {
    // LLVM counts columns from a lone CR, but not lines, so its places would lead nowhere.
    let text = source.0.to_mut();
    for at in 0..text.len() {
        if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
            text[at] = b'\n';
        }
    }
    // SAFETY: `with_context` adds the NUL.
    transcript::messages(with_context(source, |context, text| unsafe {
        ffi::transcribe_verifier(context, text)
    }))
}

/// Calls `parse` with a new context, and with text that a NUL follows.
fn with_context<T>(text: ModuleText, parse: impl FnOnce(Pin<&mut LLVMContext>, &[u8]) -> T) -> T {
    let context = Context::create();
    let mut text = text.0.into_owned();
    text.push(0);
    let result = parse(context.as_cxx(), &text[..text.len() - 1]);
    if text.len() > MAX_FREED_BYTES {
        std::mem::forget(context);
        confinement::retire();
    }
    result
}
