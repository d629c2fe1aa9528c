//! Why an access is, or is not, worth merging with its neighbours.

use document::Context;
use document::wording::quote;
use ir::{InstructionId, Opcode};
use protocol::request::{Failure, Llvm};

use super::plan::{Constraints, Plan};
use super::{CoalesceContext, Decision};
use crate::slice;

/// Whether [`advice`] could have anything to say. It does not ask LLVM.
pub fn has_neighbours(context: &Context, access: InstructionId) -> bool {
    context.item.body().is_some_and(|body| body[access].address().is_some())
        && CoalesceContext::of_optimized(context)
            .is_some_and(|it| it.plan_with(access, Constraints::default()).is_some())
}

/// A sentence or two of plain text, with code in backticks.
pub fn advice(
    context: &Context,
    access: InstructionId,
    llvm: &dyn Llvm,
) -> Result<Option<String>, Failure> {
    match weigh(context, access, llvm) {
        Err(failure) if failure.is_due_to_request() => Ok(None),
        advice => advice,
    }
}

fn weigh(
    context: &Context,
    access: InstructionId,
    llvm: &dyn Llvm,
) -> Result<Option<String>, Failure> {
    let Some(cx) = CoalesceContext::of_optimized(context) else { return Ok(None) };
    let inspection = cx.inspect(llvm)?;
    let Some(cx) = CoalesceContext::new(context, Some(&inspection)) else { return Ok(None) };
    let strict = Constraints { inspection: Some(&inspection), ..Constraints::default() };
    let mut fallback = None;
    for constraints in [
        strict,
        Constraints { waives_aliases: true, ..strict },
        Constraints { waives_alignment: true, ..strict },
    ] {
        let Some(plan) = cx.plan_with(access, constraints) else { continue };
        let Some(decision) = cx.decide(std::slice::from_ref(&plan), constraints, llvm)?.pop()
        else {
            continue;
        };
        let proposal = cx.proposal(&plan);
        let obstacle = cx.alias(&plan, strict).or_else(|| misalignment(&plan, strict));
        match (decision, obstacle) {
            (Decision::Worthwhile(_, gain), None) => {
                return Ok(Some(format!("{proposal}: {gain}.")));
            }
            (Decision::Worthwhile(_, gain), Some(obstacle)) => {
                return Ok(Some(format!("{obstacle}. But for that, {proposal}: {gain}.")));
            }
            (decision, None) => fallback = fallback.or_else(|| cx.excuse(decision, &proposal)),
            _ => {}
        }
    }
    Ok(fallback)
}

impl<'a> CoalesceContext<'a> {
    fn plan_with(&self, access: InstructionId, constraints: Constraints) -> Option<Plan<'a>> {
        self.plans(constraints).into_iter().find(|plan| plan.ids().any(|id| id == access))
    }

    fn excuse(&self, decision: Decision, proposal: &str) -> Option<String> {
        Some(match decision {
            Decision::Stalls(store) => format!(
                "{proposal}, but that would be slower: a wide load must wait for {}, which is narrower.",
                self.mention(store)
            ),
            Decision::Costly(gain) => format!("{proposal}, but it would not pay: {gain}."),
            Decision::LeftToOptimizer => {
                format!("{proposal}, and `default<O2>` does as well by itself.")
            }
            Decision::NoGain | Decision::Worthwhile(..) => return None,
        })
    }

    fn alias(&self, plan: &Plan, constraints: Constraints) -> Option<String> {
        let first_load = plan.loads().map(|load| load.id).min();
        let loads = plan.loads().filter_map(|load| Some((load, first_load?)));
        let stores = plan.pieces.iter().flat_map(|piece| {
            let last = piece.stores.iter().map(|store| store.id).max();
            piece.stores.iter().filter_map(move |store| Some((store, last?)))
        });
        let (stuck, _) =
            loads.chain(stores).find(|&(access, goal)| !constraints.reaches(access, goal))?;
        let other = slice::instruction(self.body, constraints.access_limits(stuck)?.alias?)?;
        Some(format!(
            "{} may alias {}; `noalias` or alias metadata could rule that out",
            self.mention(other),
            self.mention(stuck.id),
        ))
    }

    fn mention(&self, id: InstructionId) -> String {
        let instruction = &self.body[id];
        let subject = instruction.address().or(instruction.callee());
        let subject = quote(self.context.text(subject.map_or(instruction.range, |it| it.range)));
        match instruction.opcode {
            Opcode::Load => format!("the load from {subject}"),
            Opcode::Store => format!("the store to {subject}"),
            Opcode::Call => format!("the call of {subject}"),
            _ => subject,
        }
    }
}

fn misalignment(plan: &Plan, constraints: Constraints) -> Option<String> {
    let sides = plan.pieces.iter().flat_map(|it| [(&it.loads, it.width), (&it.stores, it.width)]);
    sides.into_iter().find_map(|(accesses, width)| {
        let known = constraints.alignment_at(accesses.first()?.offset, accesses);
        let needed = constraints.needed_alignment(accesses, width).filter(|&needed| needed > known)?;
        Some(format!("an access of {width} bytes needs alignment {needed} on this target, and only {known} is known"))
    })
}
