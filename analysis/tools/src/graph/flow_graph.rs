//! A function's control-flow graph. It comes from our own engine, so broken code has one too.

use analyses::pressure::Pressure;
use document::wording::shortened;
use document::{Context, Document};
use ir::{BlockId, Body, Id, Instruction, Local, Opcode};
use itertools::Itertools;
use syntax::{NodeExt, TextRange, TokenExt};

use crate::error::Error;
use crate::scope::{Scope, find_function};

/// A drawn block shows this many lines, each cut to this many characters.
const MAX_LINES: usize = 40;
const MAX_WIDTH: usize = 100;
/// An edge's label lists this many cases.
const MAX_CASES: usize = 8;

/// A function's graph. Blocks and loops are named by their indices. Ranges are the document's.
#[derive(Clone, Debug)]
pub struct FlowGraph {
    pub function: String,
    pub range: TextRange,
    pub blocks: Vec<Block>,
    pub edges: Vec<Edge>,
    pub loops: Vec<Loop>,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// The block's name, without its sigil.
    pub name: String,
    pub range: TextRange,
    /// The range in words, such as "lines 6 to 7", for the drawings.
    pub(super) location: String,
    /// The block's instructions, each on one line.
    pub lines: Vec<String>,
    pub loop_depth: u32,
    pub is_loop_header: bool,
    pub is_reachable: bool,
    /// The block's register pressure, unless the code is too broken to tell.
    pub pressure: Option<PeakPressure>,
}

/// The registers that a block's live values take, at the most.
#[derive(Clone, Debug)]
pub struct PeakPressure {
    pub registers: u32,
    /// How full the fullest class of registers is. At 1 it is just full.
    pub load: f32,
    pub description: String,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Whether it leads back to the header of a loop.
    pub back: bool,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Loop {
    pub header: usize,
    /// The blocks that are in none of its inner loops.
    pub blocks: Vec<usize>,
    pub parent: Option<usize>,
    /// The loop's nesting depth, which is 1 for an outermost loop.
    pub depth: u32,
}

/// One step of a walk through the graph's loops and blocks.
pub(super) enum NestingEvent {
    Open(usize),
    Block(usize),
    Close,
}

impl FlowGraph {
    pub fn of(document: &Document, function: &Scope) -> Result<Self, Error> {
        let context = &find_function(document, function)?;
        let (item, body) = (context.item, context.item.body().expect("it is a definition"));
        let (dominators, loops) = (body.dominators(), body.loops());
        let pressure = Pressure::estimated(context);
        let block = |id: BlockId| Block {
            name: body[id].name.spelling(item.text())[1..].into(),
            range: body[id].range + item.start,
            location: location(document, body[id].range + item.start),
            lines: body[id].instructions().map(|id| one_line(context, body[id].range)).collect(),
            loop_depth: loops.innermost(id).map_or(0, |inner| loops[inner].depth),
            is_loop_header: loops.headed_by(id).is_some(),
            is_reachable: dominators.is_reachable(id),
            pressure: pressure.as_ref().map(|pressure| {
                let peak = pressure.peak(body[id].instructions());
                let (load, description) = (pressure.load(peak), pressure.describe(peak));
                PeakPressure { registers: peak.iter().sum(), load, description }
            }),
        };
        let natural = loops.all.iter().map(|natural| Loop {
            header: natural.header.index(),
            blocks: natural.own_blocks.iter().map(|block| block.index()).sorted().collect(),
            parent: natural.parent.map(Id::index),
            depth: natural.depth,
        });
        Ok(Self {
            function: item.name().unwrap_or("@").into(),
            range: item.entity_range + item.start,
            blocks: body.blocks.ids().map(block).collect(),
            edges: body.blocks.ids().flat_map(|from| edges(context, body, from)).collect(),
            loops: natural.collect(),
        })
    }

    /// Each block once, inside the loops that hold it. Loops can nest too deep to recurse.
    pub(super) fn nesting(&self) -> Vec<NestingEvent> {
        let mut inner =
            self.loops.iter().enumerate().map(|(id, l)| (l.parent, id)).into_group_map();
        let outside = self.blocks.iter().positions(|block| block.loop_depth == 0);
        let mut events: Vec<NestingEvent> = outside.map(NestingEvent::Block).collect();
        let mut pending: Vec<_> = inner.remove(&None).into_iter().flatten().map(Some).collect();
        while let Some(next) = pending.pop() {
            let Some(id) = next else {
                events.push(NestingEvent::Close);
                continue;
            };
            events.push(NestingEvent::Open(id));
            events.extend(self.loops[id].blocks.iter().copied().map(NestingEvent::Block));
            pending.push(None);
            pending.extend(inner.remove(&Some(id)).into_iter().flatten().map(Some));
        }
        events
    }

    pub(super) fn loop_title(&self, id: usize) -> String {
        format!("loop at {}", self.blocks[self.loops[id].header].name)
    }
}

impl Block {
    /// The block's name and lines, cut to a size that can be drawn. The terminator always shows.
    pub(super) fn drawn_lines(&self) -> Vec<String> {
        let cut = |line: &str| shortened(line, MAX_WIDTH);
        let mut lines: Vec<String> = self.lines.iter().map(|line| cut(line)).collect();
        if lines.len() > MAX_LINES {
            let hidden = MAX_LINES - 2..lines.len() - 1;
            lines.splice(hidden.clone(), [format!("… {} more", hidden.len())]);
        }
        lines.insert(0, format!("{}:", cut(&self.name)));
        lines
    }
}

fn location(document: &Document, range: TextRange) -> String {
    match [range.start(), range.end()].map(|offset| document.line_of(offset) + 1) {
        [first, last] if first == last => format!("line {first}"),
        [first, last] => format!("lines {first} to {last}"),
    }
}

/// The text of the instruction at `range`. If it has several lines, each gap becomes one space.
fn one_line(context: &Context, range: TextRange) -> String {
    if !context.text(range).contains(syntax::lines::BREAKS) {
        return context.text(range).into();
    }
    let tokens = context.item.syntax().tokens_in(range);
    let texts = tokens.map(|it| if it.is_code() { context.text(it.text_range()) } else { " " });
    texts.dedup_by(|a, b| *a == " " && *b == " ").collect()
}

/// One edge for each successor, however often the terminator names it.
fn edges(context: &Context, body: &Body, from: BlockId) -> Vec<Edge> {
    let Some(terminator) = body.terminator(from) else { return Vec::new() };
    let labelled = terminator.targets().enumerate().filter_map(|(index, target)| {
        let Some(Local::Block(to)) = target.local() else { return None };
        Some((to, label(context, terminator, index)))
    });
    let mut labels = labelled.into_group_map();
    let dominators = body.dominators();
    let edge = |&to: &BlockId| {
        let mut words: Vec<&str> = labels.remove(&to).into_iter().flatten().flatten().collect();
        if words.len() > MAX_CASES {
            words.splice(MAX_CASES - 1.., ["…"]);
        }
        Edge {
            from: from.index(),
            to: to.index(),
            label: (!words.is_empty()).then(|| words.join(", ")),
            back: dominators.is_reachable(from) && dominators.dominates(to, from),
        }
    };
    body.graph().successors(from).iter().unique().map(edge).collect()
}

/// When the terminator takes the target at `index` among its targets.
fn label<'a>(context: &Context<'a>, terminator: &Instruction, index: usize) -> Option<&'a str> {
    Some(match (terminator.opcode, index) {
        (Opcode::Br, _) if terminator.operands.len() < 3 => return None,
        (Opcode::Br, 0) => "true",
        (Opcode::Br, _) => "false",
        (Opcode::Switch, 0) => "default",
        (Opcode::Switch, _) => context.text(terminator.operands.get(2 * index)?.range),
        (Opcode::Invoke | Opcode::CallBr, 0) => "normal",
        (Opcode::Invoke | Opcode::CleanupRet, _) => "unwind",
        (Opcode::CallBr, _) => "indirect",
        _ => return None,
    })
}
