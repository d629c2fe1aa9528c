//! What irlens knows about passes by name.

use document::Document;
use document::lit::Invocation;
use itertools::Itertools;
use protocol::pipeline::stem;

/// A pass or pipeline that is one action away.
#[derive(Clone, Copy, Debug)]
pub struct CommonPass {
    pub name: &'static str,
    pub description: &'static str,
}

const fn common(name: &'static str, description: &'static str) -> CommonPass {
    CommonPass { name, description }
}

pub const COMMON_PASSES: &[CommonPass] = &[
    common("mem2reg", "Turns stack slots into SSA values"),
    common("sroa", "Splits aggregates on the stack, then turns them into SSA values"),
    common("instcombine", "Folds instructions and brings them into canonical form"),
    common("simplifycfg", "Merges blocks, and removes needless branches"),
    common("gvn", "Removes repeated computations and loads"),
    common("licm", "Moves invariant code out of loops"),
    common("loop-vectorize", "Runs several trips of a loop at once"),
    common("slp-vectorizer", "Packs like scalar operations into vectors"),
    common("default<O1>", "The whole optimizer, as at -O1"),
    common("default<O2>", "The whole optimizer, as at -O2"),
    common("default<O3>", "The whole optimizer, as at -O3"),
];

/// Why the pass is never run. Pipelines come with repositories and lit tests, from strangers.
pub fn refusal(pass: &str) -> Option<&'static str> {
    match stem(pass) {
        name if name.starts_with("view-") => Some("starts a viewer"),
        name if name.starts_with("dot-") => Some("writes files"),
        "insert-gcov-profiling" => Some("writes a file that the IR names"),
        "memprof-use" | "pgo-instr-use" | "sample-profile" | "function-import" => {
            Some("reads files")
        }
        _ => None,
    }
}

/// The pipelines that a lit test's RUN lines give to `opt`, each once.
pub fn of_lit_test(document: &Document) -> Vec<String> {
    let module = document.modules().next().unwrap_or(document.first_part());
    let pipelines = module.invocations().iter().filter_map(Invocation::passes);
    pipelines.filter(|passes| !passes.contains('%')).unique().collect()
}
