//! The facts about one loop.

use ir::{BlockId, Body, LoopId, Opcode, ValueId};
use itertools::Itertools;
use protocol::facts::LoopResponse;
use serde::Serialize;

use super::scev::Scev;
use super::trips::TripCount;
use super::{Fact, Names, ValueFacts};

/// The most exits, and the most induction variables, that the text for people lists.
const MOST_LISTED: usize = 6;

#[derive(Clone, Debug, Serialize)]
pub struct LoopFacts {
    pub header: String,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub parent: Option<String>,
    pub latches: Vec<String>,
    pub exits: Vec<Exit>,
    pub induction_variables: Vec<Induction>,
    /// The loop's trip count. It is absent if the function is too complex for SCEV.
    pub trip_count: Option<TripCount>,
    /// The trip count after those two passes, for a loop that tests a stack slot.
    pub after_sroa_and_loop_rotate: Option<TripCount>,
    #[serde(skip)]
    pub block: BlockId,
}

#[derive(Clone, Debug, Serialize)]
pub struct Exit {
    pub from: String,
    pub to: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Induction {
    pub name: String,
    pub scev: Scev,
}

/// The `phi`s of a loop's header: the values that can be induction variables.
pub(super) fn phis(body: &Body, id: LoopId) -> impl Iterator<Item = ValueId> {
    let instructions = body[body.loops()[id].header].instructions().map(|id| &body[id]);
    instructions.take_while(|first| first.opcode == Opcode::Phi).filter_map(|phi| phi.result)
}

impl LoopFacts {
    pub(super) fn new(
        names: Names,
        id: LoopId,
        response: LoopResponse,
        phis: Vec<ValueFacts>,
    ) -> Self {
        let (loops, name) = (names.body.loops(), |block| names.block(block).into_owned());
        let header = loops[id].header;
        let inductions = phis.into_iter().filter_map(|ValueFacts { name, scev, .. }| {
            Some(Induction { name, scev: scev.filter(|scev| scev.header == Some(header))? })
        });
        let exits = exits(names.body, id).map(|(from, to)| Exit { from: name(from), to: name(to) });
        Self {
            header: name(header),
            depth: loops[id].depth,
            parent: loops[id].parent.map(|parent| name(loops[parent].header)),
            latches: loops[id].latches.iter().copied().map(name).collect(),
            exits: exits.collect(),
            induction_variables: inductions.collect(),
            trip_count: response.count.map(|count| TripCount::new(names, count)),
            after_sroa_and_loop_rotate: response.promoted.map(|count| TripCount::new(names, count)),
            block: header,
        }
    }

    pub fn lines(&self) -> Vec<Fact> {
        let mut lines = match &self.trip_count {
            Some(count) => count.lines("Trip count").collect(),
            None => vec![Fact::too_complex("Trip count")],
        };
        let promoted = self.after_sroa_and_loop_rotate.iter();
        lines.extend(promoted.flat_map(|count| count.lines("After sroa and loop-rotate")));
        for Induction { name, scev } in self.induction_variables.iter().take(MOST_LISTED) {
            lines.push(Fact::new("Induction", format!("`{name}` = {}", scev.text())));
        }
        if let more @ 1.. = self.induction_variables.len().saturating_sub(MOST_LISTED) {
            lines.push(Fact::new("Induction", format!("and {more} more")));
        }
        let parent = self.parent.iter().map(|parent| format!(", inside `{parent}`")).join("");
        lines.push(Fact::new("Loop depth", format!("{}{parent}", self.depth)));
        let latches = self.latches.iter().map(|latch| format!("`{latch}`"));
        lines.push(list(["Latch", "Latches"], latches));
        let exits = self.exits.iter().map(|Exit { from, to }| format!("`{from}` → `{to}`"));
        lines.push(list(["Exit", "Exits"], exits));
        lines
    }
}

fn exits(body: &Body, id: LoopId) -> impl Iterator<Item = (BlockId, BlockId)> {
    let blocks = body.loops().blocks(id).sorted().collect_vec();
    let edges = blocks
        .iter()
        .flat_map(|&from| body.graph().successors(from).iter().map(move |&to| (from, to)));
    edges.filter(|(_, to)| blocks.binary_search(to).is_err()).sorted().dedup()
}

fn list([one, many]: [&'static str; 2], parts: impl ExactSizeIterator<Item = String>) -> Fact {
    let count = parts.len();
    let shown = parts.take(MOST_LISTED).join(", ");
    match count {
        0 => Fact::new(many, "none"),
        1 => Fact::new(one, shown),
        2..=MOST_LISTED => Fact::new(many, shown),
        _ => Fact::new(many, format!("{shown} and {} more", count - MOST_LISTED)),
    }
}
