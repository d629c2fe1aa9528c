//! What the loop vectorizer makes of each loop of a slice.

use std::collections::BTreeMap;

use inkwell::context::Context;
use protocol::cost::{Vectorization, Vectorize};

use super::ffi;
use crate::bridge::AsCxx;
use crate::messages::RemarkFilter;
use crate::slice::{self, Slice};

const PASSES: &str = "function(loop(loop-rotate),loop-vectorize)";

pub(crate) fn vectorize(request: Vectorize) -> Result<BTreeMap<u32, Vectorization>, String> {
    let context = Context::create();
    let slice = Slice::load(&context, &request.slice, &request.target)?;
    // SAFETY: a slice's tags are locations, and it has the body of no other function.
    unsafe { ffi::locate_loops(slice.module.as_cxx()) };
    let passes = if request.optimizes { "no-op-module" } else { PASSES };
    let (result, messages) =
        slice.run(request.optimizes, RemarkFilter::Of(&["loop-vectorize"]), || {
            slice::optimize(&slice.module, &slice.machine, passes)
        })?;
    result?;
    // A reason may stand on an instruction. The verdict that follows it stands on the loop.
    let (mut outcomes, mut reason) = (BTreeMap::new(), None);
    for message in &messages {
        let text = message.text.trim_start_matches("loop not vectorized: ");
        let own = || text.lines().next().unwrap_or_default().trim_end_matches('.').to_owned();
        let outcome = match (message.name.as_str(), message.argument("VectorizationFactor")) {
            ("Vectorized", Some(width)) => Vectorization::Width(width.into()),
            ("VectorizationNotBeneficial", _) => Vectorization::Refused("it would not pay".into()),
            ("AllDisabled", _) => {
                Vectorization::Refused("it is a remainder, or is marked to stay scalar".into())
            }
            ("MissedDetails", _) => Vectorization::Refused(reason.take().unwrap_or_else(own)),
            ("InterleavingNotBeneficial" | "Interleaved", _) => continue,
            _ => {
                reason.get_or_insert_with(own);
                continue;
            }
        };
        reason = None;
        outcomes.entry(message.line).or_insert(outcome);
    }
    Ok(outcomes)
}
