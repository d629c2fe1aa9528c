//! Optimization remarks, with the real reason where LLVM's words would mislead.

use inkwell::context::Context;
use protocol::target::Target;
use protocol::tools::{LINE_TAG, PassReport, Remark, RemarkKind, Remarks};

use super::ffi::{self, VectorizedLoop};
use super::input::name;
use super::passes::Session;
use crate::bridge::AsCxx;
use crate::messages::{Message, MessageKind, RemarkFilter};

pub(crate) fn remarks(Remarks(run): Remarks) -> Result<(Vec<Remark>, PassReport), String> {
    let context = Context::create();
    let mut session = Session::load(&context, &run)?;
    ffi::locate_instructions(session.module.as_cxx(), LINE_TAG);
    // SAFETY: the instructions are located.
    let vectorized = unsafe { ffi::locate_loops(session.module.as_cxx()) };
    let no_target = session.machine.is_none().then(|| missing_target(&run.input.target));
    let only = session.function.map(name);
    let remark = |message: Message| {
        let kind = match message.kind {
            MessageKind::Passed => RemarkKind::Passed,
            MessageKind::Missed => RemarkKind::Missed,
            MessageKind::Analysis => RemarkKind::Analysis,
            _ => return None,
        };
        let reworded = reworded(&message, no_target.as_deref(), &vectorized);
        let Message { line, function, pass, text, .. } = message;
        let is_wanted = only.as_ref().is_none_or(|only| *only == function);
        is_wanted.then_some(Remark { line, function, kind, pass, text: reworded.unwrap_or(text) })
    };
    let remarks = session.run(RemarkFilter::All)?.into_iter().filter_map(remark).collect();
    Ok((remarks, session.report))
}

/// Why the passes run for no machine.
fn missing_target(target: &Target) -> String {
    let is_named = |triple: &&str| !matches!(triple.split('-').next(), Some("" | "unknown"));
    match target.triple.as_deref().filter(is_named) {
        Some(triple) => format!("LLVM has no back end for `{triple}`"),
        None => "no target is named".into(),
    }
}

fn reworded(
    message: &Message,
    no_target: Option<&str>,
    vectorized: &[VectorizedLoop],
) -> Option<String> {
    let without_target = |outcome: &str| {
        let advice = "choose a target with `target triple` or `--target`";
        Some(format!("{outcome} because {}; {advice}", no_target?))
    };
    match (message.pass.as_str(), message.name.as_str()) {
        ("loop-vectorize", "VectorizationNotBeneficial") => without_target("the loop stays scalar"),
        ("loop-vectorize", "InterleavingNotBeneficial") => {
            without_target("the loop is not interleaved")
        }
        ("slp-vectorizer", "NotBeneficial" | "HorSLPNotBeneficial" | "NotPossible") => {
            without_target("the code stays scalar")
        }
        ("loop-vectorize", "AllDisabled") => {
            let text = if vectorized.iter().find(|it| it.line == message.line)?.has_vectors {
                "the loop is vectorized already"
            } else {
                "the loop is one that the vectorizer has already left scalar, such as a remainder"
            };
            Some(text.into())
        }
        _ => None,
    }
}
