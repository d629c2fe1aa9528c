//! What the tools need beyond `analysis`, as both fronts call it.

pub(crate) mod probe;
pub(crate) mod reduce;

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;

use anyhow::Result;
use protocol::request::Llvm;
use protocol::tools::{Emit, Execution, ListPasses, Step, Termination};
use serde::Serialize;
use serde_json::{Value, json};
use syntax::TextRange;
use tools::graph::{Block, FlowGraph};
use tools::passes::{COMMON_PASSES, refusal};
use tools::{Pipelines, ToolInput};

/// For a program that the user runs, in seconds.
pub(crate) const RUN_TIME: u32 = 10;

/// Something that a pipeline can name.
#[derive(Serialize)]
pub(crate) struct Offer {
    pub name: String,
    /// `named`, `lit` or `common`, or else the level at which a pass works.
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

impl Offer {
    pub fn new(name: &str, kind: &str, description: impl Into<String>) -> Self {
        Self { name: name.into(), kind: kind.into(), description: description.into() }
    }
}

/// The named pipelines, and then the common passes.
pub(crate) fn favourites(pipelines: &Pipelines) -> impl Iterator<Item = Offer> {
    let named = pipelines.iter().map(|(name, description)| Offer::new(name, "named", description));
    named.chain(COMMON_PASSES.iter().map(|pass| Offer::new(pass.name, "common", pass.description)))
}

/// Every pass of LLVM's that irlens will run, described by its parameters.
pub(crate) fn all_passes(llvm: &dyn Llvm) -> Result<impl Iterator<Item = Offer> + use<>> {
    let passes = llvm.send(&ListPasses)?.into_iter().filter(|pass| refusal(&pass.name).is_none());
    Ok(passes.map(|pass| {
        let parameters = Some(&pass.parameters).filter(|parameters| !parameters.is_empty());
        let description = parameters.map(|parameters| format!("<{parameters}>"));
        Offer::new(&pass.name, &pass.level, description.unwrap_or_default())
    }))
}

/// `3. instcombine on @f`
pub(crate) fn step_title(place: usize, step: &Step) -> String {
    let unit = step.function.as_ref().map_or("the global variables".into(), |f| format!("@{f}"));
    format!("{}. {} on {unit}", place + 1, step.pass)
}

pub(crate) fn extension(emit: Emit) -> &'static str {
    match emit {
        Emit::Asm => "s",
        Emit::Obj => "o",
        Emit::Bitcode => "bc",
    }
}

/// Whether writing to `output` would overwrite `input`. A terminal or a pipe may well be both.
pub(crate) fn is_same_file(input: io::Result<Metadata>, output: io::Result<Metadata>) -> bool {
    let (Ok(input), Ok(output)) = (input, output) else { return false };
    input.is_file() && (input.dev(), input.ino()) == (output.dev(), output.ino())
}

/// The document's `bytes` with `module` in the place of the subject's.
pub(crate) fn with_module(bytes: &[u8], subject: &ToolInput, module: &[u8]) -> Vec<u8> {
    [&bytes[..subject.range.start().into()], module, &bytes[subject.range.end().into()..]].concat()
}

/// How a run of `function` ended.
pub(crate) fn ending(function: &str, ending: &Termination, seconds: u32) -> String {
    match ending {
        Termination::Returned(Some(value)) => format!("`{function}` returned {value}"),
        Termination::Returned(None) => format!("`{function}` returned"),
        Termination::Exited(status) => format!("`{function}` ended with status {status}"),
        Termination::Crashed(signal) => format!("`{function}` crashed: {signal}"),
        Termination::TimedOut => {
            format!("`{function}` was stopped at the time limit of {seconds} s")
        }
        Termination::TooMuchOutput => {
            let limit = Execution::MAX_OUTPUT >> 20;
            format!("`{function}` was stopped at the output limit of {limit} MiB")
        }
    }
}

/// Each front spells a range its own way.
pub(crate) fn graph_json(graph: &FlowGraph, range: impl Fn(TextRange) -> Value) -> Value {
    let block = |block: &Block| {
        json!({
            "name": block.name,
            "range": range(block.range),
            "lines": block.lines,
            "loopDepth": block.loop_depth,
            "loopHeader": block.is_loop_header,
            "reachable": block.is_reachable,
            "pressure": block.pressure.as_ref().map(|peak| peak.registers),
            "load": block.pressure.as_ref().map(|peak| peak.load),
            "pressureText": block.pressure.as_ref().map(|peak| &peak.description),
        })
    };
    json!({
        "function": graph.function,
        "range": range(graph.range),
        "blocks": graph.blocks.iter().map(block).collect::<Vec<_>>(),
        "edges": graph.edges,
        "loops": graph.loops,
    })
}
