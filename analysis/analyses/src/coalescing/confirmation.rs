//! Compiles the whole function with and without some merges, and weighs the difference.

use std::cell::{Cell, OnceCell};
use std::fmt;

use document::Edit;
use document::wording::{listed, rounded};
use ir::LoopId;
use protocol::cost::{MachineCode, MeasureCode, Vectorization, Vectorize, Work};
use protocol::request::{Failure, Llvm};

use super::CoalesceContext;
use crate::operations::is_real_call;
use crate::slice::{self, Extras, refusal};

/// The cycles that an access costs beyond its place in the scheduling model, which takes each for a
/// hit in the first cache.
const ACCESS_CYCLES: f64 = 0.5;
/// What a modest callee costs. It keeps a gain beside a call in proportion.
const CALL_CYCLES: f64 = 15.0;
/// Frequencies are rounded as LLVM propagates them, so figures this close count as equal.
const TOLERANCE: f64 = 1e-4;
/// How many instructions are compiled for one function's merges, and the bounds on the tries.
const BUDGET: usize = 20_000;
const FEWEST_TRIES: usize = 3;
const MOST_TRIES: usize = 48;

/// What some merges do to their loop, or else to their function.
#[derive(Clone, Debug)]
pub(super) struct Effect {
    pub is_for_loop: bool,
    pub has_model: bool,
    /// What one trip, or else one call, runs before and after.
    pub local: [Work; 2],
    /// What one call runs before and after.
    whole: [Work; 2],
    loses_vectorization: bool,
}

/// Compiles variants of one function, as many as its size allows.
pub(super) struct Judge<'s, 'a> {
    cx: &'s CoalesceContext<'a>,
    llvm: &'s dyn Llvm,
    unchanged: OnceCell<MachineCode>,
    tries: Cell<usize>,
}

impl Effect {
    /// The share of the loop's cost, or else of the function's, that goes.
    pub fn saving(&self) -> f64 {
        let [before, after] = self.local.map(cost);
        1.0 - after / before
    }

    /// Whether the cost falls, and nothing has been traded for that. A loop runs at the pace of its
    /// busiest unit, so there the model's cycles must not rise either.
    pub fn pays(&self) -> bool {
        let ([before, after], [trip, new_trip]) = (self.whole, self.local);
        cost(after) < cost(before)
            && rises(after.accesses, before.accesses)
            && !rises(before.micro_operations, after.micro_operations)
            && !(self.is_for_loop
                && (self.is_slower() || rises(trip.instructions, new_trip.instructions)))
            && !self.loses_vectorization
    }

    pub fn is_slower(&self) -> bool {
        [self.whole, self.local].iter().any(|[before, after]| rises(before.cycles, after.cycles))
    }
}

fn cost(work: Work) -> f64 {
    work.cycles + ACCESS_CYCLES * work.accesses + CALL_CYCLES * work.calls
}

fn rises(before: f64, after: f64) -> bool {
    after > before * (1.0 + TOLERANCE)
}

/// Writes, say, "a trip goes from 9 to 7 instructions and from 3 to 2.5 cycles".
impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = self.local;
        let mut figures = vec![(before.instructions, after.instructions, "instructions")];
        figures.extend(self.has_model.then_some((before.cycles, after.cycles, "cycles")));
        let (mut changed, mut kept) = (Vec::new(), Vec::new());
        for (before, after, noun) in figures {
            match [before, after].map(rounded) {
                [before, after] if before == after => kept.push(format!("{before} {noun}")),
                [before, after] => changed.push(format!("from {before} to {after} {noun}")),
            }
        }
        let clauses = [("goes", changed), ("stays at", kept)].into_iter();
        let clauses = clauses.filter(|(_, figures)| !figures.is_empty());
        let mut clauses =
            Vec::from_iter(clauses.map(|(verb, it)| format!("{verb} {}", listed(&it, "and"))));
        clauses.extend(self.loses_vectorization.then(|| "can no longer be vectorized".into()));
        let subject = if self.is_for_loop { "a trip of the loop" } else { "the function" };
        write!(f, "{subject} {}", listed(&clauses, "and"))
    }
}

impl<'s, 'a> Judge<'s, 'a> {
    pub fn new(cx: &'s CoalesceContext<'a>, llvm: &'s dyn Llvm) -> Self {
        let tries = (BUDGET / cx.body.instructions.len()).clamp(FEWEST_TRIES, MOST_TRIES);
        Self { cx, llvm, unchanged: OnceCell::new(), tries: Cell::new(tries) }
    }

    pub fn has_tries(&self) -> bool {
        self.tries.get() > 0
    }

    /// The effect of `edits`, which lie in the loop `around` or in none.
    pub fn effect(&self, edits: &[Edit], around: Option<LoopId>) -> Result<Effect, Failure> {
        self.tries.set(self.tries.get().saturating_sub(1));
        let before = match self.unchanged.get() {
            Some(code) => code,
            None => {
                let code = self.measure(&[])?;
                self.unchanged.get_or_init(|| code)
            }
        };
        let after = self.measure(edits)?;
        let whole = [before.work(), after.work()];
        let trips = around.and_then(|id| Some([self.trip(before, id)?, self.trip(&after, id)?]));
        let (is_for_loop, local) = (trips.is_some(), trips.unwrap_or(whole));
        let has_model = before.has_model;
        let mut effect =
            Effect { is_for_loop, has_model, local, whole, loses_vectorization: false };
        if effect.pays() && around.is_some_and(|id| self.could_vectorize(id)) {
            effect.loses_vectorization = self.vectorized(edits)? < self.vectorized(&[])?;
        }
        Ok(effect)
    }

    fn slice(&self, edits: &[Edit]) -> Result<String, Failure> {
        let extras =
            Extras { callees: self.cx.context.module.compiles_callees(), ..Extras::default() };
        slice::edited(self.cx.context, extras, edits).map_err(refusal)
    }

    fn measure(&self, edits: &[Edit]) -> Result<MachineCode, Failure> {
        let (slice, target) = (self.slice(edits)?, self.cx.context.module.target().clone());
        self.llvm.send(&MeasureCode { slice, target, optimizes: false })?.map_err(refusal)
    }

    /// The work of one trip of the busiest machine loop that comes from `id`.
    fn trip(&self, code: &MachineCode, id: LoopId) -> Option<Work> {
        let loops = code.regions.iter().skip(1);
        let own = loops.filter(|it| slice::source_loop(self.cx.body, &it.lines) == Some(id));
        own.max_by(|left, right| left.frequency.total_cmp(&right.frequency)).map(|it| it.work)
    }

    fn could_vectorize(&self, id: LoopId) -> bool {
        let (body, this) = (self.cx.body, &self.cx.body.loops()[id]);
        let mut inside = this.own_blocks.iter().flat_map(|&block| body[block].instructions());
        this.children.is_empty() && !inside.any(|it| is_real_call(self.cx.context, &body[it]))
    }

    /// How many loops the vectorizer would take, should the module go through it.
    fn vectorized(&self, edits: &[Edit]) -> Result<usize, Failure> {
        let (slice, target) = (self.slice(edits)?, self.cx.context.module.target().clone());
        let loops =
            self.llvm.send(&Vectorize { slice, target, optimizes: false })?.map_err(refusal)?;
        Ok(loops.values().filter(|it| matches!(it, Vectorization::Width(_))).count())
    }
}
