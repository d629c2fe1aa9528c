//! Lenses, hover, hints and a view for register pressure and spills.

use analyses::operations::headline;
use analyses::pressure::{Class, CompileResult, Pressure, PressureChart, SpillAnalysis};
use anyhow::{Context as _, Result, ensure};
use document::Context;
use document::wording::shortened;
use ir::{Body, InstructionId, ValueId};
use itertools::Itertools;
use lint::rules::SPILL_PRESSURE;
use protocol::request::Failure;
use serde_json::json;
use syntax::{TextRange, TextSize};
use tools::{GeneratedText, Scope};
use tower_lsp_server::ls_types as lsp;

use crate::lsp::convert::markdown::{code, escape, message};
use crate::lsp::handlers::feature::{Action, Section, Shelf};
use crate::lsp::handlers::routes::{self, FilePosition};
use crate::lsp::jobs::deferred;
use crate::lsp::state::{Page, Product, Snapshot, Tool};

pub(super) const SHOW_COMMAND: &str = "irlens.showPressure";
/// The columns of the chart in text, for an editor that does not say how many it has.
const CHART_WIDTH: usize = 78;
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

fn show_command(snapshot: &Snapshot, title: String, function: &Context) -> lsp::Command {
    let position = snapshot.position(function.item.start + function.item.entity_range.start());
    routes::command(title, SHOW_COMMAND, FilePosition { uri: snapshot.uri.clone(), position })
}

pub(super) fn action(snapshot: &Snapshot, range: TextRange) -> Option<Action> {
    let context =
        snapshot.document.context_at(range.start()).filter(|it| it.item.body().is_some())?;
    let title = format!("Show the register pressure of {}", shortened(context.item.name()?, 48));
    let command = show_command(snapshot, title, &context);
    Some(Action::command(lsp::CodeActionKind::REFACTOR, command).on(Shelf::Views))
}

/// The fullest class at its peak, and the spills, as in "20/16 vector, 8 spills".
pub(super) fn lens_part(snapshot: &Snapshot, function: &Context) -> Option<lsp::Command> {
    snapshot.context.settings().code_lens.pressure.then_some(())?;
    let analysis =
        SpillAnalysis::new(function, outcome(snapshot, function).unwrap_or_else(pending))?;
    let pressure = &analysis.pressure;
    let peak = pressure.peak(function.item.body()?.instructions.ids());
    let class = pressure.fullest(peak);
    let peak = share(&pressure.registers.classes[class], peak[class]);
    let title = match &analysis.outcome {
        CompileResult::Compiled(allocation) => format!("{peak}, {}", allocation.brief()),
        CompileResult::Unoptimized(_) => "not optimized".into(),
        CompileResult::Unknown(_) => format!("about {peak}"),
    };
    Some(show_command(snapshot, title, function))
}

pub(super) fn show(snapshot: &Snapshot, at: FilePosition) -> Result<()> {
    let scope = Scope::FunctionAt(snapshot.offset(at.position));
    let progress = snapshot.context.progress("Allocating registers");
    let product = view(snapshot, &scope)?;
    drop(progress);
    snapshot.show_live((Tool::Pressure, ()), &scope, product, false)
}

pub(super) fn view(snapshot: &Snapshot, scope: &Scope) -> Result<Product> {
    let (document, context) =
        (&snapshot.document, tools::find_function(&snapshot.document, scope)?);
    let chart = PressureChart::new(document, &context, SPILL_PRESSURE, snapshot.llvm());
    ensure!(!snapshot.context.is_cancelled(), Failure::Cancelled);
    let chart = chart.context("the function is too large to follow")?;
    let (name, data) = (format!("{}.pressure", chart.function), json!(chart));
    let text = move |width| {
        let mut text = GeneratedText::default();
        chart.lines(width).iter().for_each(|line| text.push(&line.text, line.source, line.mark));
        text
    };
    let page = Page::new(&name, text(CHART_WIDTH)).with_data(data).fitted_by(text);
    let caveat = "the function has errors, so values may be missing";
    Ok(Product::from(page).with_caveat((!context.item.is_valid()).then(|| caveat.into())))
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

/// A class's use, as in "9/15 general".
fn share(class: &Class, count: u32) -> String {
    match class.available {
        Some(available) => format!("{count}/{available} {}", class.abbreviation()),
        None => format!("{count} {}", class.abbreviation()),
    }
}

/// A hint such as "live: 9/15 general, 20/16 vector".
fn hint(position: lsp::Position, pressure: &Pressure, id: InstructionId) -> lsp::InlayHint {
    let demand = pressure.after(id);
    let used = pressure.registers.classes.iter().zip(demand).filter(|&(_, count)| count > 0);
    let counts = used.map(|(class, count)| share(class, count));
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
