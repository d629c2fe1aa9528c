//! The two requests that verifying takes.

use protocol::request::{Failure, Llvm};
use protocol::verify::{LocateFailures, ModuleText, VerifierMessage, Verify, VerifyResult};

pub(super) fn verify(bytes: &[u8], llvm: &dyn Llvm) -> Result<VerifyResult, Failure> {
    llvm.send(&Verify(ModuleText(bytes.into())))
}

/// Each of the verifier's messages, with its locations. They always bear out the result of
/// [`verify`], whose message is `first`.
pub(super) fn locate(
    bytes: &[u8],
    first: String,
    is_rejected: bool,
    llvm: &dyn Llvm,
) -> Result<Vec<VerifierMessage>, Failure> {
    let mut messages = match llvm.send(&LocateFailures(ModuleText(bytes.into()))) {
        Err(Failure::Cancelled) => return Err(Failure::Cancelled),
        response => response.unwrap_or_default(),
    };
    // `llvm-as` does not strip debug info that only `opt` rejects, so what stripping breaks is moot.
    messages.retain(|message| is_rejected || message.in_debug_info);
    if messages.is_empty() {
        messages.push(VerifierMessage {
            message: first,
            in_debug_info: !is_rejected,
            locations: Vec::new(),
        });
    }
    // A few flaws of debug info are errors, though stripping would have cured them.
    if !is_rejected || messages.iter().all(|message| message.in_debug_info) {
        messages.iter_mut().for_each(|message| message.in_debug_info = !is_rejected);
    }
    Ok(messages)
}
