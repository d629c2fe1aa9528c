//! The few facts that are worth showing beside the code.

use std::ops::Range;

use document::Context;
use document::wording::shortened;
use ir::{Body, Definition, Instruction, LoopId, Opcode};
use protocol::request::Llvm;
use syntax::{TextRange, TextSize};

use super::{Fact, FactsError, LoopFacts, ValueFacts, ValueSite, explain};

const LONGEST: usize = 60;
/// A view is widened to multiples of this many instructions, so that scrolling finds cached responses.
const PAGE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HintKinds {
    pub trip_counts: bool,
    pub recurrences: bool,
    pub known_bits: bool,
}

#[derive(Clone, Debug)]
pub struct Hint {
    /// Where the hint stands, from the item's start.
    pub offset: TextSize,
    pub label: String,
    pub details: Vec<Fact>,
}

/// What a part of a function could have hints for.
pub struct Candidates {
    /// The part of the item that the candidates are from. It covers the view.
    pub range: TextRange,
    kinds: HintKinds,
    places: Vec<ValueSite>,
    loops: Vec<LoopId>,
}

impl Candidates {
    /// The candidates for `view`, a range of the item, or none where LLVM need not be asked.
    pub fn new(body: &Body, view: TextRange, kinds: HintKinds) -> Option<Self> {
        let page = body.instructions.get(page(body, view))?;
        let (first, last) = (page.first()?, page.last()?);
        let is_wanted = |instruction: &&Instruction| {
            let has_bits = instruction.ty.scalar().is_integer() || instruction.ty.is_pointer();
            kinds.known_bits && has_bits || kinds.recurrences && could_recur(body, instruction)
        };
        let results = page.iter().filter(is_wanted).filter_map(|instruction| instruction.result);
        let places: Vec<_> = results.map(ValueSite::definition).collect();
        let mut loops: Vec<_> =
            page.iter().filter_map(|at| body.loops().headed_by(at.block)).collect();
        loops.dedup();
        loops.retain(|_| kinds.trip_counts);
        let range = first.range.cover(last.range);
        (!places.is_empty() || !loops.is_empty()).then_some(Self { range, kinds, places, loops })
    }

    pub fn hints(&self, context: &Context, llvm: &dyn Llvm) -> Result<Vec<Hint>, FactsError> {
        let explanation = explain(context, llvm, &self.places, &self.loops)?;
        let Some(body) = context.item.body() else { return Ok(Vec::new()) };
        let loops = explanation.loops.iter().filter_map(|facts| of_loop(body, facts));
        let values = explanation.values.iter().filter_map(|facts| self.of_value(body, facts));
        let mut hints: Vec<_> = loops.chain(values).collect();
        hints.sort_by_key(|hint| hint.offset);
        Ok(hints)
    }

    fn of_value(&self, body: &Body, facts: &ValueFacts) -> Option<Hint> {
        let Definition::Instruction(id) = body[facts.place.value].definition else { return None };
        let recurs = self.kinds.recurrences && could_recur(body, &body[id]);
        let recurrence = facts.scev.as_ref().filter(|scev| recurs && scev.header.is_some());
        let has_news = self.kinds.known_bits && facts.has_hidden_bits;
        let bits = facts.known_bits.as_ref().filter(|bits| has_news && !bits.is_unknown());
        let label = recurrence.map(|scev| &scev.brief).or(bits.map(|bits| &bits.description))?;
        let (offset, label) = (body[id].range.end(), shortened(label, LONGEST));
        Some(Hint { offset, label, details: facts.lines() })
    }
}

fn page(body: &Body, view: TextRange) -> Range<usize> {
    let all = &body.instructions;
    let start = all.partition_point(|instruction| instruction.range.end() < view.start());
    // A label at the end of the view belongs to the instruction after it.
    let end = all.partition_point(|instruction| instruction.range.start() <= view.end()) + 1;
    start / PAGE * PAGE..end.next_multiple_of(PAGE).min(all.len())
}

/// Whether an instruction is an address in a loop, or could be an induction variable.
fn could_recur(body: &Body, instruction: &Instruction) -> bool {
    match instruction.opcode {
        Opcode::Phi => body.loops().headed_by(instruction.block).is_some(),
        Opcode::GetElementPtr => body.loops().innermost(instruction.block).is_some(),
        _ => false,
    }
}

fn of_loop(body: &Body, facts: &LoopFacts) -> Option<Hint> {
    let own = facts.trip_count.as_ref()?.brief.clone();
    let promoted = facts.after_sroa_and_loop_rotate.as_ref().filter(|count| count.exact.is_some());
    let promoted = promoted.and_then(|count| count.brief.as_ref());
    let promoted = promoted.map(|brief| format!("{brief} after sroa and loop-rotate"));
    let label = promoted.or(own).unwrap_or_else(|| "trip count unknown".into());
    Some(Hint { offset: body[facts.block].name.range.end(), label, details: facts.lines() })
}
