//! A function's live ranges, laid out for a picture: rows down the text, and a lane for each
//! register.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use document::wording::{acts, shortened};
use document::{Context, Document, Rule};
use ir::{Body, Definition, Id, InstructionId, Table, ValueId};
use itertools::Itertools;
use protocol::allocation::Allocation;
use protocol::request::Llvm;
use rustc_hash::FxHashMap;
use serde::Serialize;
use syntax::TextRange;

use super::{Class, CompileResult, Pressure, PressureReport, SpillAnalysis};
use crate::slice;
use crate::source::Variables;

/// The most rows. In a longer function each stands for several, and shows the fullest.
const MAX_ROWS: usize = 4000;
/// The most ranges. With more, the chart has only the counts.
const MAX_RANGES: usize = 20_000;
/// The most lanes of a class. A value that needs more is cut short, and the counts stay exact.
const MAX_LANES: u32 = 512;
const MAX_TEXT_LENGTH: usize = 120;

#[derive(Debug, Serialize)]
pub struct PressureChart {
    pub function: String,
    /// Sentences on the target, the spills and the peaks.
    pub(super) summary: Vec<String>,
    /// The classes that the function uses.
    pub(super) classes: Vec<ClassChart>,
    pub(super) rows: Vec<Row>,
}

#[derive(Debug, Serialize)]
pub(super) struct ClassChart {
    #[serde(flatten)]
    pub class: Class,
    pub peak: u32,
    pub ranges: Vec<LiveRange>,
}

/// The function's header, a label or an instruction.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Row {
    /// The document's line, from 0.
    pub line: u32,
    pub text: String,
    /// For each class, the registers that are live after the row.
    pub live: Vec<u32>,
    pub spills: u32,
    pub reloads: u32,
}

/// One register's worth of a value, live after each row from `first` to `last`.
#[derive(Debug, Serialize)]
pub(super) struct LiveRange {
    pub name: String,
    /// The document's line that defines the value.
    pub line: u32,
    pub lane: u32,
    pub first: usize,
    pub last: usize,
}

/// The rows from `first` to `last` after which a value is live.
struct Span {
    value: ValueId,
    first: usize,
    last: usize,
}

impl PressureChart {
    /// There is none for a function that is too large to follow. `rule` warns of spills.
    pub fn new(
        document: &Document,
        context: &Context,
        rule: &'static Rule,
        llvm: &dyn Llvm,
    ) -> Option<Self> {
        let outcome = CompileResult::of(context, llvm).unwrap_or_else(CompileResult::from);
        let analysis = SpillAnalysis::new(context, outcome)?;
        let report = PressureReport::of(document, &analysis, rule, llvm);
        let (pressure, body) = (&analysis.pressure, analysis.body);
        let line = |range: TextRange| document.line_of(context.item.start + range.start());
        let (mut rows, row_of) = rows(context, body, &line);
        let spans = spans(pressure, &row_of);
        let (variables, peak) =
            (Variables::new(context, body), pressure.peak(body.instructions.ids()));
        let used = (0..pressure.registers.classes.len()).filter(|&class| peak[class] > 0);
        let used = used.collect_vec();
        count(pressure, &used, &spans, &mut rows);
        analysis.allocation().inspect(|it| mark_moves(it, body, &row_of, &mut rows));
        let has_ranges = rows.len() <= MAX_ROWS && spans.len() <= MAX_RANGES;
        let range = |(span, lane): (&Span, u32)| LiveRange {
            name: inert(&variables.described(span.value).replace('`', "")),
            line: line(body[span.value].name.range),
            lane,
            first: span.first,
            last: span.last,
        };
        let class = |(index, &class): (usize, &usize)| {
            let lanes = if has_ranges { lanes(pressure, class, &spans) } else { Vec::new() };
            ClassChart {
                class: pressure.registers.classes[class].clone(),
                peak: rows.iter().map(|row| row.live[index]).max().unwrap_or(0),
                ranges: lanes.into_iter().map(range).collect(),
            }
        };
        Some(Self {
            function: inert(context.item.name().unwrap_or("@")),
            summary: report
                .sentences()
                .iter()
                .map(|it| it.replace('`', "").replace(acts, " "))
                .collect(),
            classes: used.iter().enumerate().map(class).collect(),
            rows: folded(rows),
        })
    }
}

fn inert(text: &str) -> String {
    shortened(text, MAX_TEXT_LENGTH).replace(acts, " ")
}

/// A row for each instruction and one before each block, and the row of each instruction.
fn rows(
    context: &Context,
    body: &Body,
    line: &dyn Fn(TextRange) -> u32,
) -> (Vec<Row>, Table<InstructionId, usize>) {
    let (mut rows, mut row_of) = (Vec::new(), Table::filled(body.instructions.len(), 0));
    let row = |range, text: &str| {
        let text = inert(syntax::lines::first(text));
        Row { line: line(range), text, live: Vec::new(), spills: 0, reloads: 0 }
    };
    for (index, block) in body.blocks.iter().enumerate() {
        let label = format!("{}:", &block.name.spelling(context.source())[1..]);
        let is_header = index == 0 && block.name.is_implicit();
        let header = context.item.entity_range;
        rows.push(if is_header {
            row(header, context.text(header))
        } else {
            row(block.range, &label)
        });
        for id in block.instructions() {
            let range = body[id].range;
            let code = body[id].attachments.first().map_or(range, |first| {
                TextRange::new(range.start(), first.range.start().max(range.start()))
            });
            row_of[id] = rows.len();
            rows.push(row(
                range,
                &format!("  {}", context.text(code).trim_end_matches([',', ' '])),
            ));
        }
    }
    (rows, row_of)
}

/// Where each value is live. What is live into a block is so after the block's own row.
fn spans(pressure: &Pressure, row_of: &Table<InstructionId, usize>) -> Vec<Span> {
    let (body, mut spans) = (pressure.body, Vec::new());
    for (id, block) in body.blocks.entries() {
        let Some((first, last)) = block.instructions().next().zip(block.instructions().next_back())
        else {
            continue;
        };
        let at_end = pressure.liveness.at_end[id].iter();
        let mut ends = FxHashMap::from_iter(at_end.map(|&value| (value, row_of[last])));
        for id in block.instructions().rev() {
            let born = body[id].result.and_then(|value| ends.remove_entry(&value));
            spans.extend(born.map(|(value, last)| Span { value, first: row_of[id], last }));
            for value in pressure.liveness.reads(&body[id]) {
                ends.entry(value).or_insert(row_of[id] - 1);
            }
        }
        let first = row_of[first] - 1;
        spans.extend(ends.into_iter().map(|(value, last)| Span { value, first, last }));
    }
    spans.retain(|span| !matches!(body[span.value].definition, Definition::Broken));
    spans.sort_unstable_by_key(|span| (span.value, span.first));
    let join = |above: Span, below: Span| {
        let is_one = above.value == below.value && above.last + 1 == below.first;
        if is_one { Ok(Span { last: below.last, ..above }) } else { Err((above, below)) }
    };
    // The longest first, so that what stays lies to the left and what comes and goes to the right.
    let spans = spans.into_iter().coalesce(join);
    spans.sorted_by_key(|span| (span.first, Reverse(span.last), span.value.index())).collect()
}

fn count(pressure: &Pressure, classes: &[usize], spans: &[Span], rows: &mut [Row]) {
    for &class in classes {
        let mut changes = vec![0i64; rows.len() + 1];
        for span in spans {
            let demand = i64::from(pressure.demand(span.value)[class]);
            changes[span.first] += demand;
            changes[span.last + 1] -= demand;
        }
        let mut live = 0;
        for (row, change) in rows.iter_mut().zip(changes) {
            live += change;
            row.live.push(live.try_into().unwrap_or(u32::MAX));
        }
    }
}

/// Gives each span the first lanes that are free, so that no more are used than the peak needs.
fn lanes<'s>(pressure: &Pressure, class: usize, spans: &'s [Span]) -> Vec<(&'s Span, u32)> {
    let (mut free, mut taken) = (BTreeSet::from_iter(0..MAX_LANES), BinaryHeap::new());
    let mut placed = Vec::new();
    for span in spans {
        while let Some(&Reverse((last, lane))) = taken.peek()
            && last < span.first
        {
            taken.pop();
            free.insert(lane);
        }
        let lanes = std::iter::from_fn(|| free.pop_first());
        for lane in lanes.take(pressure.demand(span.value)[class] as usize) {
            taken.push(Reverse((span.last, lane)));
            placed.push((span, lane));
        }
        if placed.len() > MAX_RANGES {
            return Vec::new();
        }
    }
    placed
}

/// A move that serves no instruction, such as the spill of an argument, goes to the first row.
fn mark_moves(
    allocation: &Allocation,
    body: &Body,
    row_of: &Table<InstructionId, usize>,
    rows: &mut [Row],
) {
    let row = |&tag: &u32| slice::instruction(body, tag).map_or(0, |id| row_of[id]);
    for region in &allocation.regions {
        region.spill_lines.iter().for_each(|tag| rows[row(tag)].spills += 1);
        region.reload_lines.iter().for_each(|tag| rows[row(tag)].reloads += 1);
    }
}

fn folded(rows: Vec<Row>) -> Vec<Row> {
    let fold = |group: &[Row]| {
        let most = |class| group.iter().map(|row| row.live[class]).max().unwrap_or(0);
        Row {
            live: (0..group[0].live.len()).map(most).collect(),
            spills: group.iter().map(|row| row.spills).sum(),
            reloads: group.iter().map(|row| row.reloads).sum(),
            ..group[0].clone()
        }
    };
    rows.chunks(rows.len().div_ceil(MAX_ROWS).max(1)).map(fold).collect()
}
