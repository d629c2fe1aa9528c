//! Optimization remarks, with the real reason where LLVM's words would mislead.

use inkwell::context::Context;
use llvm_sys::prelude::LLVMModuleRef;
use protocol::target::Target;
use protocol::tools::{PassReport, Remark, RemarkKind, Remarks};
use serde::Deserialize;

use super::passes::Session;
use super::{locate, name};
use crate::bridge::{self, Sink};
use crate::messages::{self, Kind, Message};

unsafe extern "C" {
    fn irlens_locate_loops(module: LLVMModuleRef, vectorized: Sink);
}

/// A loop of the input that the vectorizer has marked as its own work.
#[derive(Deserialize)]
struct VectorizedLoop {
    line: u32,
    has_vectors: bool,
}

pub(super) fn remarks(Remarks(run): Remarks) -> Result<(Vec<Remark>, PassReport), String> {
    let context = Context::create();
    let mut session = Session::load(&context, &run)?;
    locate(&session.module);
    // SAFETY: the module is live, and each of its instructions has a location.
    let vectorized: Vec<VectorizedLoop> =
        bridge::json(|sink| unsafe { irlens_locate_loops(session.module.as_mut_ptr(), sink) });
    let no_target = session.machine.is_none().then(|| missing_target(&run.input.target));
    let only = session.function.map(name);
    let remark = |message: Message| {
        let kind = match message.kind {
            Kind::Passed => RemarkKind::Passed,
            Kind::Missed => RemarkKind::Missed,
            Kind::Analysis => RemarkKind::Analysis,
            _ => return None,
        };
        let reworded = reworded(&message, no_target.as_deref(), &vectorized);
        let Message { line, function, pass, text, .. } = message;
        let is_wanted = only.as_ref().is_none_or(|only| *only == function);
        is_wanted.then_some(Remark { line, function, kind, pass, text: reworded.unwrap_or(text) })
    };
    let remarks = session.run(messages::Remarks::All)?.into_iter().filter_map(remark).collect();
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
            let text = match vectorized.iter().find(|it| it.line == message.line)?.has_vectors {
                true => "the loop is vectorized already",
                false => {
                    "the loop is one that the vectorizer has already left scalar, such as a remainder"
                }
            };
            Some(text.into())
        }
        _ => None,
    }
}
