//! Whether a call and the function that it reaches agree.

use crate::fault::{Fallible, FaultKind};
use crate::program::code::{Call, Code};
use crate::program::promises::Passing;
use crate::shape::Kind;

pub(super) fn check(call: &Call, callee: &Code, name: &str) -> Fallible<()> {
    let (ours, theirs) = (&call.interface, &callee.interface);
    let mismatch = |message: String| {
        Err(FaultKind::CallMismatch
            .fault(message)
            .note(callee.location, format!("`@{name}` is defined here")))
    };
    if ours.convention != theirs.convention {
        let (ours, theirs) = (ours.convention, theirs.convention);
        return mismatch(format!("this call is `{ours}`, and `@{name}` is `{theirs}`"));
    }
    // C calls a function that has no prototype as if it were variadic, and may ignore a result.
    let (called, defined) = (&ours.signature, &theirs.signature);
    let arguments_agree = if defined.is_variadic {
        called.is_variadic && call.shapes.starts_with(&defined.parameters)
    } else {
        call.shapes == defined.parameters
    };
    if !arguments_agree || called.result != defined.result && called.result.kind != Kind::Void {
        return mismatch(format!(
            "this calls `@{name}` as `{called}`, and it is defined as `{defined}`"
        ));
    }
    // Extending is the sender's work, so only the receiver can be let down.
    let extensions = Passing::ZeroExt | Passing::SignExt;
    for (number, (sent, wanted)) in (1..).zip(ours.arguments.iter().zip(&theirs.arguments)) {
        if let Some(missing) = (wanted.passing - sent.passing).iter().next() {
            let missing = missing.name();
            return mismatch(format!(
                "argument {number} of `@{name}` is `{missing}`, but not in this call"
            ));
        } else if let Some(extra) = (sent.passing - wanted.passing - extensions).iter().next() {
            let extra = extra.name();
            return mismatch(format!(
                "argument {number} is `{extra}` in this call, but not in `@{name}`"
            ));
        }
    }
    match (ours.result.passing - theirs.result.passing).iter().next().map(Passing::name) {
        Some(extra) => {
            mismatch(format!("the result is `{extra}` in this call, but not in `@{name}`"))
        }
        None => Ok(()),
    }
}
