//! What irlens knows about passes by name.

use document::Document;
use itertools::Itertools;
use protocol::pipeline::stem;
use syntax::lit::{Script, Word};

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
    if !document.is_lit_test() {
        return Vec::new();
    }
    let script = Script::parse(&document.text());
    let runs = script.commands().filter_map(|command| command.arguments_of("opt"));
    let pipelines = runs.flat_map(|words| (0..words.len()).filter_map(|at| pipeline(&words[at..])));
    pipelines.filter(|passes| !passes.is_empty() && !passes.contains('%')).unique().collect()
}

/// The pipeline that the first of these arguments of `opt` names.
fn pipeline(arguments: &[Word]) -> Option<String> {
    match arguments.first()?.text().strip_prefix('-')?.trim_start_matches('-') {
        "passes" | "p" => arguments.get(1).map(|word| word.text().into()),
        level @ ("O0" | "O1" | "O2" | "O3" | "Os" | "Oz") => Some(format!("default<{level}>")),
        option => option.strip_prefix("passes=").or(option.strip_prefix("p=")).map(Into::into),
    }
}
