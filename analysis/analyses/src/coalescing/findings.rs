//! Chooses the merges that get a hint. Those of one loop are judged together, and are one finding.

use document::wording::rounded;
use document::{Context, Report};
use ir::{BlockId, LoopId};
use itertools::Itertools;
use protocol::request::{Failure, Llvm};

use super::confirmation::{Effect, Judge};
use super::obstacle::Obstacle;
use super::plan::{Constraints, MergeKind, Plan};
use super::{CoalesceContext, Decision, Merge};
use crate::operations::{headline, is_kernel};
use crate::pressure::likelihood;

/// How many merges are tried at once. A back end that fails takes only these with it.
const BATCH: usize = 32;
/// How many are tried in one function.
const MOST_PLANS: usize = 512;
/// The share of its loop's cost, or else of its function's, that a finding must save.
const NOTABLE: f64 = 0.05;
/// The share for which it is worth changing the source, on a CPU.
const NOTABLE_IF_BLOCKED: f64 = 0.15;
/// No saved access is worth [`NOTABLE`] among more instructions than this.
const MOST_INSTRUCTIONS: usize = 60;
/// The least number of trips that a loop is taken to make.
const FEW_TRIPS: usize = 8;

/// Where merges are judged together: in a loop, or else in a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Area {
    Loop(LoopId),
    Block(BlockId),
}

pub(super) struct Finding<'a> {
    pub merges: Vec<Merge<'a>>,
    pub effect: Effect,
    pub obstacle: Option<Obstacle>,
}

/// Whether the function has anything of these kinds that is worth asking LLVM about.
pub fn could_merge(context: &Context, kinds: &[MergeKind]) -> bool {
    CoalesceContext::of_optimized(context)
        .is_some_and(|cx| !cx.candidates(cx.plans(Constraints::default()), kinds).is_empty())
}

/// Judges the merges of `kinds`, and reports each finding whose kinds are the caller's own.
pub fn report(
    context: &Context,
    kinds: &[MergeKind],
    is_own: impl Fn(&[MergeKind]) -> bool,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let Some(cx) = CoalesceContext::of_optimized(context) else { return Ok(()) };
    let inspection = cx.inspect(llvm)?;
    let Some(cx) = CoalesceContext::new(context, Some(&inspection)) else { return Ok(()) };
    let strict = Constraints { inspection: Some(&inspection), ..Constraints::default() };
    let mut findings = Vec::new();
    let outcome = cx.find(kinds, strict, llvm, &mut findings);
    for finding in findings {
        if is_own(&finding.merges.iter().map(|merge| merge.plan.kind).collect_vec()) {
            cx.report(finding, strict, report);
        }
    }
    outcome
}

impl<'a> CoalesceContext<'a> {
    /// Adds the findings. Those that are made before a failure stay.
    pub(super) fn find(
        &self,
        kinds: &[MergeKind],
        strict: Constraints,
        llvm: &dyn Llvm,
        findings: &mut Vec<Finding<'a>>,
    ) -> Result<(), Failure> {
        let (judge, mut outcome) = (Judge::new(self, llvm), Ok(()));
        for constraints in strict.and_waived() {
            let mut plans = self.plans(constraints);
            if constraints.waives() {
                let found = findings.iter().map(|it| self.area(&it.merges[0].plan)).collect_vec();
                plans.retain(|plan| {
                    !found.contains(&self.area(plan)) && self.has_remedy(plan, strict)
                });
            }
            let mut merges = Vec::new();
            for batch in self.candidates(plans, kinds).chunks(BATCH).take(MOST_PLANS / BATCH) {
                match self.gaining(batch, constraints, llvm) {
                    Err(failure) if failure.is_due_to_request() => outcome = Err(failure),
                    gaining => merges.extend(gaining?),
                }
            }
            for (_, merges) in &merges.into_iter().chunk_by(|merge| self.area(&merge.plan)) {
                findings.extend(self.confirm(merges.collect(), constraints, strict, &judge)?);
            }
        }
        outcome
    }

    fn area(&self, plan: &Plan) -> Area {
        let block = self.body[plan.span().0].block;
        self.body.loops().innermost(block).map_or(Area::Block(block), Area::Loop)
    }

    /// Whether a blocked merge is hot enough to change the source for, and the source can help.
    fn has_remedy(&self, plan: &Plan, strict: Constraints) -> bool {
        (matches!(self.area(plan), Area::Loop(_)) || is_kernel(self.context))
            && self.obstacle(plan, strict).is_some_and(|obstacle| obstacle.remedy.is_some())
    }

    /// The plans that could earn a hint, by area and with inner loops first.
    fn candidates(&self, mut plans: Vec<Plan<'a>>, kinds: &[MergeKind]) -> Vec<Plan<'a>> {
        let (body, loops) = (self.body, self.body.loops());
        if plans.is_empty()
            || self.context.attributes(&self.function.attributes).any(|it| it.is("cold"))
        {
            return Vec::new();
        }
        plans.retain(|plan| {
            kinds.contains(&plan.kind)
                && !likelihood::is_cold(body, body[plan.span().0].block)
                && self.stalling_store(plan).is_none()
        });
        let size = |block: BlockId| body[block].instructions.len();
        let trips = |block| if loops.innermost(block).is_some() { FEW_TRIPS } else { 1 };
        let in_function: usize = body.blocks.ids().map(|block| size(block) * trips(block)).sum();
        let areas = plans.into_iter().into_group_map_by(|plan| self.area(plan));
        let notable = areas.into_iter().filter(|(area, plans)| {
            let around = match *area {
                Area::Loop(id) => loops[id].own_blocks.iter().copied().map(size).sum(),
                Area::Block(_) => in_function,
            };
            around <= MOST_INSTRUCTIONS * plans.iter().map(Plan::most_saved).sum::<u32>() as usize
        });
        notable.sorted_by_key(|&(area, _)| area).flat_map(|(_, plans)| plans).collect()
    }

    fn gaining(
        &self,
        plans: &[Plan<'a>],
        constraints: Constraints,
        llvm: &dyn Llvm,
    ) -> Result<Vec<Merge<'a>>, Failure> {
        let decisions = plans.iter().zip(self.decide(plans, constraints, llvm)?);
        let merge = |(plan, decision): (&Plan<'a>, Decision)| match decision {
            Decision::Worthwhile(form, gain) => Some(Merge { plan: plan.clone(), form, gain }),
            _ => None,
        };
        Ok(decisions.filter_map(merge).collect())
    }

    /// Tries all the merges of an area, and then those of each kind by themselves.
    fn confirm(
        &self,
        merges: Vec<Merge<'a>>,
        constraints: Constraints,
        strict: Constraints,
        judge: &Judge,
    ) -> Result<Option<Finding<'a>>, Failure> {
        let mut all = Vec::<Merge>::new();
        for merge in merges {
            let fits = |other: &Merge| merge.plan.goes_with(&other.plan, constraints);
            if constraints.waives() || all.iter().all(fits) {
                all.push(merge);
            }
        }
        let of_kind = |kind| all.iter().filter(|it| it.plan.kind == kind).cloned().collect_vec();
        let parts =
            MergeKind::ALL.map(of_kind).into_iter().filter(|it| (1..all.len()).contains(&it.len()));
        for merges in std::iter::once(all.clone()).chain(parts).take_while(|_| judge.has_tries()) {
            let effect = self.effect(&merges, constraints, judge)?;
            let obstacle = self.obstacle(&merges[0].plan, strict).filter(|_| constraints.waives());
            let is_costly = obstacle.is_some() && !is_kernel(self.context);
            if effect.pays()
                && effect.saving() >= if is_costly { NOTABLE_IF_BLOCKED } else { NOTABLE }
            {
                return Ok(Some(Finding { merges, effect, obstacle }));
            }
        }
        Ok(None)
    }

    pub(super) fn effect(
        &self,
        merges: &[Merge<'a>],
        constraints: Constraints,
        judge: &Judge,
    ) -> Result<Effect, Failure> {
        let around = self.body.loops().innermost(self.body[merges[0].plan.span().0].block);
        judge.effect(&self.merged(merges, constraints), around)
    }

    fn report(&self, finding: Finding<'a>, strict: Constraints, report: &mut Report) {
        let ids = finding.merges.iter().flat_map(|merge| merge.plan.ids());
        let mut places = ids.sorted().map(|id| headline(&self.body[id]));
        let diagnostic = report.at(places.next().unwrap_or_default(), self.describe(&finding));
        for place in places {
            diagnostic.related(place, "part of the same merge");
        }
        let [before, after] = finding.effect.local;
        let mut figures = vec![
            (
                ["instructions_before", "instructions_after"],
                [before.instructions, after.instructions],
            ),
            (["accesses_before", "accesses_after"], [before.accesses, after.accesses]),
            (["cycles_before", "cycles_after"], [before.cycles, after.cycles]),
        ];
        figures.truncate(if finding.effect.has_model { 3 } else { 2 });
        for (name, value) in
            figures.into_iter().flat_map(|(names, values)| names.into_iter().zip(values))
        {
            diagnostic.metric(name, rounded(value));
        }
        match finding.obstacle {
            Some(obstacle) => diagnostic.help = obstacle.remedy,
            None => diagnostic.fix = Some(self.fix(&finding, strict)),
        }
    }
}
