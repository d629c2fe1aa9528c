//! Lenses, hover, hints and a view for register pressure and spills.

use analyses::operations::headline;
use analyses::pressure::{CompileResult, Pressure, PressureReport, SpillAnalysis};
use anyhow::{Context as _, Result};
use document::Context;
use ir::{Body, InstructionId, ValueId};
use itertools::Itertools;
use lint::rules::SPILL_PRESSURE;
use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types as lsp;

use crate::lsp::convert::markdown::{code, escape, message};
use crate::lsp::handlers::feature::{Lens, Section};
use crate::lsp::handlers::routes::{self, FilePosition};
use crate::lsp::jobs::deferred;
use crate::lsp::state::Snapshot;

pub(super) const SHOW_COMMAND: &str = "irlens.showPressure";
const MAX_NAMES: usize = 12;
const MAX_LOOPS: usize = 8;

/// The result of compiling the function, or `None` while LLVM is at work.
fn outcome(snapshot: &Snapshot, context: &Context) -> Option<CompileResult> {
    let function = context.item.range();
    CompileResult::without_compiling(context, snapshot.llvm().has_ptxas()).or_else(|| {
        deferred::background(snapshot, "register allocation", function, move |snapshot| {
            let context = snapshot.document.context_at(function.start())?;
            Some(CompileResult::of(&context, snapshot.llvm()).unwrap_or_else(CompileResult::from))
        })?
    })
}

fn pending() -> CompileResult {
    CompileResult::Unknown("LLVM is still compiling".into())
}

pub(super) fn lenses(snapshot: &Snapshot) -> Vec<Lens> {
    if !snapshot.context.settings().code_lens.pressure {
        return Vec::new();
    }
    let items = snapshot.document.modules().flat_map(|module| module.items());
    let names = items
        .filter(|it| it.body().is_some())
        .filter_map(|it| Some(it.definition?.range + it.start));
    names.map(|range| Lens { range, command: None }).collect()
}

pub(super) fn resolve_lens(snapshot: &Snapshot, range: TextRange) -> Option<lsp::Command> {
    let context = snapshot.document.context_at(range.start())?;
    let title =
        match SpillAnalysis::new(&context, outcome(snapshot, &context).unwrap_or_else(pending)) {
            None => "too large for an estimate of register pressure".into(),
            Some(analysis) => match &analysis.outcome {
                CompileResult::Compiled(_) => {
                    format!("peak pressure {} · {}", analysis.peak(), analysis.summary())
                }
                CompileResult::Unoptimized(reason) => {
                    format!("not optimized ({reason}) · show spills after default<O2>")
                }
                CompileResult::Unknown(_) => {
                    format!("estimated peak {} · {}", analysis.peak(), analysis.summary())
                }
            },
        };
    let at = FilePosition { uri: snapshot.uri.clone(), position: snapshot.position(range.start()) };
    Some(routes::command(title.replace('`', ""), SHOW_COMMAND, at))
}

pub(super) fn show(snapshot: &Snapshot, at: FilePosition) -> Result<()> {
    let context = snapshot.document.context_at(snapshot.offset(at.position));
    let context =
        context.filter(|it| it.item.body().is_some()).context("there is no function here")?;
    let _progress = snapshot.context.progress("Allocating registers");
    let report = PressureReport::new(&snapshot.document, &context, SPILL_PRESSURE, snapshot.llvm());
    let text = format!("{}\n\n{report}", context.item.name().unwrap_or_default());
    snapshot.show(&snapshot.view("pressure.txt", text))
}

pub(super) fn hover(snapshot: &Snapshot, offset: TextSize) -> Option<Section> {
    let context = snapshot.document.context_at(offset)?;
    let (body, start) = (context.item.body()?, context.item.start);
    let name = context.item.definition?.range;
    if name.contains_inclusive(offset - start) {
        let analysis =
            SpillAnalysis::new(&context, outcome(snapshot, &context).unwrap_or_else(pending))?;
        return Some(Section { range: name + start, markdown: of_function(&analysis) });
    }
    let id = body.instruction_at(offset - start)?;
    let range = headline(&body[id]) + start;
    let is_on_opcode = body[id].opcode_range.contains_inclusive(offset - start);
    // A value's own hover is asked for too often to set off a compile.
    let outcome = range
        .contains_inclusive(offset)
        .then(|| is_on_opcode.then(|| outcome(snapshot, &context)))?;
    let analysis = SpillAnalysis::new(&context, outcome.flatten().unwrap_or_else(pending))?;
    let mut parts = vec![live_values(&context, body, &analysis.pressure, id)];
    if is_on_opcode {
        let around = body.loops().innermost(body[id].block);
        let here = analysis.spilling_loops().into_iter().filter(|&(id, _)| Some(id) == around);
        parts.extend(here.map(|(_, region)| format!("This loop has {}.", region.spill_counts)));
        if analysis.allocation().is_some() {
            parts.push(format!("The function has {}.", message(&analysis.summary())));
        }
    }
    Some(Section { range, markdown: parts.join("\n\n") })
}

fn of_function(analysis: &SpillAnalysis) -> String {
    let mut lines = vec![
        format!("**Register pressure** on {}", escape(analysis.target())),
        String::new(),
        format!("- the peak, an estimate: {}", analysis.peak()),
        format!("- {}", message(&analysis.summary())),
    ];
    let loops = analysis.spilling_loops().into_iter().take(MAX_LOOPS);
    lines.extend(loops.map(|(id, region)| {
        format!("  - in the loop {}: {}", code(&analysis.loop_name(id)), region.spill_counts)
    }));
    lines.join("\n")
}

fn live_values(context: &Context, body: &Body, pressure: &Pressure, id: InstructionId) -> String {
    let names = |values: &[ValueId]| {
        let shown = values.iter().take(MAX_NAMES);
        let shown =
            shown.map(|&value| code(&body[value].name.spelling(context.source()))).join(", ");
        match values.len() {
            0 => "nothing".into(),
            1..=MAX_NAMES => shown,
            count => format!("{shown} and {} more", count - MAX_NAMES),
        }
    };
    let mut text = format!("**Live** after this instruction: {}.", names(&pressure.live_after(id)));
    if let dying @ [_, ..] = &pressure.dying_at(id)[..] {
        text += &format!(" It is the last use of {}.", names(dying));
    }
    let (demand, target) =
        (pressure.describe(pressure.after(id)), escape(&pressure.registers.target));
    format!("{text}\n\nPressure on {target}, an estimate: {demand}.")
}

pub(super) fn inlay_hints(snapshot: &Snapshot, range: TextRange) -> Vec<lsp::InlayHint> {
    if !snapshot.context.settings().inlay_hints.pressure {
        return Vec::new();
    }
    let mut hints = Vec::new();
    for (module, item) in ide::items_in(&snapshot.document, range) {
        let Some(body) = item.item().body() else { continue };
        let context = Context::new(module, item);
        let outcome = outcome(snapshot, &context).unwrap_or_else(pending);
        let Some(analysis) = SpillAnalysis::new(&context, outcome) else { continue };
        let ends = body.instructions.entries().map(|(id, it)| (id, it.range.end() + item.start));
        let in_view = ends.filter(|&(_, end)| range.contains_inclusive(end));
        hints.extend(in_view.map(|(id, end)| hint(snapshot.position(end), &analysis.pressure, id)));
    }
    hints
}

/// A hint such as "live: 9/15 general, 20/16 vector".
fn hint(position: lsp::Position, pressure: &Pressure, id: InstructionId) -> lsp::InlayHint {
    let demand = pressure.after(id);
    let used = pressure.registers.classes.iter().zip(demand).filter(|&(_, count)| count > 0);
    let counts = used.map(|(class, count)| match class.available {
        Some(available) => format!("{count}/{available} {}", class.abbreviation()),
        None => format!("{count} {}", class.abbreviation()),
    });
    let counts = Some(counts.format(", ").to_string()).filter(|counts| !counts.is_empty());
    lsp::InlayHint {
        position,
        label: format!("live: {}", counts.as_deref().unwrap_or("0")).into(),
        kind: None,
        text_edits: None,
        tooltip: Some(format!("An estimate: {}", pressure.describe(demand)).into()),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    }
}
