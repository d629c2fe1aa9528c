//! Why an access is, or is not, worth merging with its neighbours.

use document::Context;
use ir::InstructionId;
use protocol::request::{Failure, Llvm};

use super::confirmation::Judge;
use super::findings::Finding;
use super::plan::{Constraints, MergeKind, Plan};
use super::{CoalesceContext, Decision, Merge};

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
    let mut findings = Vec::new();
    cx.find(&MergeKind::ALL, strict, llvm, &mut findings)?;
    let has_access = |merge: &Merge| merge.plan.ids().any(|id| id == access);
    if let Some(finding) = findings.iter().find(|it| it.merges.iter().any(has_access)) {
        return Ok(Some(cx.sentence(finding)));
    }
    let (judge, mut fallback) = (Judge::new(&cx, llvm), None);
    for constraints in strict.and_waived() {
        let Some(plan) = cx.plan_with(access, constraints) else { continue };
        let decision = cx.decide(std::slice::from_ref(&plan), constraints, llvm)?.pop();
        let (proposal, obstacle) = (cx.proposal(&plan), cx.obstacle(&plan, strict));
        let excuse = match decision {
            Some(Decision::Worthwhile(form, gain)) => {
                let merges = vec![Merge { plan, form, gain }];
                let effect = cx.effect(&merges, constraints, &judge)?;
                if effect.pays() {
                    return Ok(Some(cx.sentence(&Finding { merges, effect, obstacle })));
                }
                format!("but it would not pay: {effect}")
            }
            Some(Decision::Stalls(store)) => format!(
                "but that would be slower: a wide load must wait for {}, which is narrower",
                cx.mention(store)
            ),
            Some(Decision::Costly(gain)) => format!("but it would not pay: {gain}"),
            Some(Decision::LeftToOptimizer) => "and `default<O2>` does as well by itself".into(),
            Some(Decision::NoGain) | None => continue,
        };
        fallback = fallback.or(obstacle.is_none().then(|| format!("{proposal}, {excuse}.")));
    }
    Ok(fallback)
}

impl<'a> CoalesceContext<'a> {
    fn plan_with(&self, access: InstructionId, constraints: Constraints) -> Option<Plan<'a>> {
        self.plans(constraints).into_iter().find(|plan| plan.ids().any(|id| id == access))
    }

    fn sentence(&self, finding: &Finding<'a>) -> String {
        let remedy = finding.obstacle.as_ref().and_then(|obstacle| obstacle.remedy.as_ref());
        let remedy = remedy.map(|remedy| format!(" To allow it: {remedy}.")).unwrap_or_default();
        format!("{}.{remedy}", self.describe(finding))
    }
}
