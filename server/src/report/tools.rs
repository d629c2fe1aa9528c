//! The tools' results in words and as JSON, for both fronts.

use protocol::tools::{Execution, Step, Termination};
use serde_json::{Value, json};
use syntax::TextRange;
use tools::graph::{Block, FlowGraph};

/// A step's title, such as `3. instcombine on @f`.
pub(crate) fn step_title(index: usize, step: &Step) -> String {
    let unit = step.function.as_ref().map_or("the global variables".into(), |f| format!("@{f}"));
    format!("{}. {} on {unit}", index + 1, step.pass)
}

/// How a run of `function` ended.
pub(crate) fn termination(function: &str, termination: &Termination, seconds: u32) -> String {
    match termination {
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

/// A graph as JSON. Each front spells a `range` its own way.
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
