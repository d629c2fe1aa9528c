//! A function's pressure and spills in full, as data and as text with a chart.

use std::fmt;

use document::{Context, Document, Encoding, Report, Rule};
use itertools::Itertools;
use protocol::allocation::{Allocation, Resources, SpillCounts};
use protocol::gpu::PtxasCounts;
use protocol::request::Llvm;
use serde::Serialize;
use syntax::TextSize;

use super::{Class, CompileResult, SpillAnalysis};
use crate::slice::source_loop;

/// The most rows in the chart. In a longer function, each stands for several lines and shows the
/// fullest.
const CHART_ROWS: usize = 60;
const BAR_WIDTH: u32 = 20;
const TEXT_WIDTH: usize = 56;

#[derive(Debug, Default, Serialize)]
pub struct PressureReport {
    target: String,
    /// What the allocator did, or why that is not known.
    verdict: String,
    /// Our estimate of the peak of each class.
    classes: Vec<Peak>,
    /// The allocator's figures. They are absent unless LLVM compiled the function as written.
    compiled: Option<Figures>,
    /// Present for a function that has not been optimized.
    after_o2: Option<Figures>,
    warnings: Vec<String>,
    lines: Vec<LinePressure>,
}

#[derive(Debug, Serialize)]
struct Peak {
    #[serde(flatten)]
    class: Class,
    peak: u32,
    row: u32,
    /// The longest-lived first.
    live: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Figures {
    summary: String,
    #[serde(flatten)]
    traffic: SpillCounts,
    #[serde(flatten)]
    resources: Option<Resources>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ptxas: Option<PtxasCounts>,
    loops: Vec<LoopFigures>,
}

#[derive(Debug, Serialize)]
struct LoopFigures {
    header: String,
    row: u32,
    #[serde(flatten)]
    traffic: SpillCounts,
}

#[derive(Debug, Serialize)]
struct LinePressure {
    row: u32,
    /// The live registers of each class.
    live: Vec<u32>,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    load: f32,
}

impl PressureReport {
    /// `rule` is the one that warns of spills.
    pub fn new(
        document: &Document,
        context: &Context,
        rule: &'static Rule,
        llvm: &dyn Llvm,
    ) -> Self {
        let outcome = CompileResult::of(context, llvm).unwrap_or_else(CompileResult::from);
        let Some(analysis) = SpillAnalysis::new(context, outcome) else {
            let has_body = context.item.body().is_some();
            let verdict = if has_body { "too large to follow" } else { "it has no body" };
            return Self { verdict: verdict.into(), ..Self::default() };
        };
        Self::of(document, &analysis, rule, llvm)
    }

    pub(super) fn of(
        document: &Document,
        analysis: &SpillAnalysis,
        rule: &'static Rule,
        llvm: &dyn Llvm,
    ) -> Self {
        let context = analysis.context;
        let row = |offset: TextSize| {
            document.position(context.item.start + offset, Encoding::Utf8).line + 1
        };
        let mut warnings = Report::new(rule);
        analysis.warn(&mut warnings);
        let mut report = Self {
            target: analysis.target().into(),
            verdict: analysis.summary(),
            classes: peaks(analysis, &row),
            compiled: analysis.allocation().map(|allocation| figures(analysis, allocation, &row)),
            after_o2: None,
            warnings: warnings.into_diagnostics().map(|warning| warning.message).collect(),
            lines: lines(analysis, &row),
        };
        if let CompileResult::Unoptimized(_) = analysis.outcome {
            match CompileResult::after_optimizing(context, llvm).unwrap_or_else(CompileResult::from)
            {
                CompileResult::Compiled(it) => report.after_o2 = Some(figures(analysis, &it, &row)),
                CompileResult::Unknown(reason) => {
                    report.verdict += &format!("; after `default<O2>`, {reason}")
                }
                CompileResult::Unoptimized(_) => {}
            }
        }
        report
    }

    /// What the allocator did, in the function and in its loops.
    pub(super) fn sentences(&self) -> Vec<String> {
        let verdict = format!("Spills: {}", self.verdict.trim_start_matches("spills are "));
        let optimized = (self.after_o2.iter())
            .map(|it| format!("After `default<O2>`: {} on {}", it.summary, self.target));
        let loops = self.compiled.iter().chain(&self.after_o2).flat_map(|it| &it.loops);
        let loops = loops
            .map(|it| format!("  in the loop {} (line {}): {}", it.header, it.row, it.traffic));
        let warnings = self.warnings.iter().map(|warning| format!("Warning: {warning}"));
        std::iter::once(verdict).chain(optimized).chain(loops).chain(warnings).collect()
    }

    fn chart(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = || self.classes.iter().enumerate().filter(|(_, class)| class.peak > 0);
        let titles = shown().map(|(_, peak)| {
            let name = peak.class.name.trim_end_matches(" register");
            format!("{name:<width$}", width = BAR_WIDTH as usize + 5)
        });
        writeln!(f, "\n{}", format!("  line  {}", titles.format("")).trim_end())?;
        for group in self.lines.chunks(self.lines.len().div_ceil(CHART_ROWS).max(1)) {
            let fullest = group.iter().rev().max_by(|left, right| left.load.total_cmp(&right.load));
            let Some(line) = fullest else { continue };
            let bars = shown().map(|(index, peak)| bar(line.live[index], peak));
            writeln!(f, "{:>6}  {}{}", line.row, bars.format(""), line.text)?;
        }
        let overflows = |peak: &Peak| peak.class.available.is_some_and(|it| peak.peak > it);
        if self.classes.iter().any(overflows) {
            writeln!(f, "        ▒ is more than the registers hold")
        } else {
            Ok(())
        }
    }
}

fn bar(count: u32, peak: &Peak) -> String {
    let available = peak.class.available.unwrap_or(peak.peak);
    let scale = u64::from(peak.peak.max(available).max(BAR_WIDTH));
    let cells = |count: u32| (u64::from(count) * u64::from(BAR_WIDTH)).div_ceil(scale) as usize;
    let held = cells(count.min(available));
    let bar = "█".repeat(held) + &"▒".repeat(cells(count) - held);
    format!("{count:>3} {bar:<width$} ", width = BAR_WIDTH as usize)
}

fn peaks(analysis: &SpillAnalysis, row: &dyn Fn(TextSize) -> u32) -> Vec<Peak> {
    let (pressure, body) = (&analysis.pressure, analysis.body);
    let peak = |(index, class): (usize, &Class)| {
        let point = pressure.peak_point(index, body.instructions.ids())?;
        let live =
            pressure.live_after(point).into_iter().filter(|&it| pressure.demand(it)[index] > 0);
        Some(Peak {
            class: class.clone(),
            peak: pressure.after(point)[index],
            row: row(body[point].range.start()),
            live: live.map(|it| body[it].name.spelling(analysis.context.source()).into()).collect(),
        })
    };
    pressure.registers.classes.iter().enumerate().filter_map(peak).collect()
}

fn figures(
    analysis: &SpillAnalysis,
    allocation: &Allocation,
    row: &dyn Fn(TextSize) -> u32,
) -> Figures {
    let body = analysis.body;
    let spilling =
        allocation.regions.iter().skip(1).filter(|it| it.spill_counts != SpillCounts::default());
    let loops = spilling.filter_map(|region| {
        let id = source_loop(body, &region.lines)?;
        let row = row(body[body.loops()[id].header].range.start());
        Some(LoopFigures { header: analysis.loop_name(id), row, traffic: region.spill_counts })
    });
    Figures {
        summary: allocation.to_string(),
        traffic: allocation.spill_counts(),
        resources: allocation.resources,
        ptxas: allocation.ptxas.clone(),
        loops: loops.sorted_by_key(|figures| figures.row).collect(),
    }
}

fn lines(analysis: &SpillAnalysis, row: &dyn Fn(TextSize) -> u32) -> Vec<LinePressure> {
    let pressure = &analysis.pressure;
    let lines = analysis.body.instructions.entries().map(|(id, instruction)| {
        let text = syntax::lines::first(analysis.context.text(instruction.range));
        let text = document::wording::shortened(text, TEXT_WIDTH);
        let live = pressure.after(id)[..pressure.registers.classes.len()].to_vec();
        LinePressure {
            row: row(instruction.range.start()),
            live,
            text,
            load: pressure.load(pressure.after(id)),
        }
    });
    lines.collect()
}

impl fmt::Display for PressureReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMED: usize = 8;
        self.sentences().iter().try_for_each(|sentence| writeln!(f, "{sentence}"))?;
        let used = self.classes.iter().filter(|class| class.peak > 0).collect_vec();
        if used.is_empty() {
            return Ok(());
        }
        writeln!(f, "Peak pressure, an estimate from the live values:")?;
        for Peak { class, peak, row, live } in used {
            let available = class.available.map(|count| format!(" of {count}")).unwrap_or_default();
            let more =
                live.len().checked_sub(NAMED + 1).map(|more| format!(" and {} more", more + 1));
            let (names, more) = (live.iter().take(NAMED).format(", "), more.unwrap_or_default());
            writeln!(f, "  {}s: {peak}{available} at line {row}: {names}{more}", class.name)?;
        }
        self.chart(f)
    }
}
