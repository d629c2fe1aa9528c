//! Accesses to neighbouring bytes of one object that can be a single access.
//!
//! We plan merges from byte offsets, LLVM's alias analysis says how far each access can move, and
//! the back end says whether a merge saves anything.

mod access;
mod advice;
mod edits;
mod plan;
mod rewrite;
mod store_forwarding;
mod tbaa;
mod trial;
mod whole_struct;
mod wording;

use std::cell::OnceCell;

use access::Accesses;
pub use advice::{advice, has_neighbours};
use document::wording::quote;
use document::{Context, Report};
use edits::Usage;
use ir::{
    AttachmentKind, Attribute, AttributeKind, Body, DataLayout, Function, Instruction,
    InstructionId, LayoutSource,
};
use itertools::Itertools;
pub use plan::MergeKind;
use plan::{Constraints, Plan, REACH};
use protocol::coalescing::{InspectAccesses, Inspection};
use protocol::request::{Failure, Llvm};
use rewrite::Form;
pub use whole_struct::{load_whole_struct, whole_struct_title};
use wording::Gain;

use crate::layout::Layout;
use crate::pressure::analysis::refusal;
use crate::pressure::spills::headline;
use crate::pressure::{Unoptimized, likelihood};
use crate::slice;

/// How many merges are compiled at once. A back end that fails takes only these with it.
const BATCH: usize = 32;
/// How many are tried in one function.
const MOST_PLANS: usize = 512;
/// The most instructions that a function may have to count as short.
const SHORT_FUNCTION: usize = 64;

/// Whether the function has anything of these kinds that is worth asking LLVM about.
pub fn could_merge(context: &Context, kinds: &[MergeKind]) -> bool {
    CoalesceContext::of_optimized(context).is_some_and(|cx| {
        let plans = cx.plans(Constraints::default());
        plans.iter().any(|plan| cx.is_candidate(plan, kinds))
    })
}

pub fn report(
    context: &Context,
    kinds: &[MergeKind],
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let Some(cx) = CoalesceContext::of_optimized(context) else { return Ok(()) };
    let inspection = cx.inspect(llvm)?;
    let Some(cx) = CoalesceContext::new(context, Some(&inspection)) else { return Ok(()) };
    let constraints = Constraints { inspection: Some(&inspection), ..Constraints::default() };
    let plans = cx.plans(constraints).into_iter().filter(|plan| cx.is_candidate(plan, kinds));
    let mut outcome = Ok(());
    for batch in plans.take(MOST_PLANS).collect_vec().chunks(BATCH) {
        let decisions = match cx.decide(batch, constraints, llvm) {
            Err(failure) if failure.is_due_to_request() => {
                outcome = Err(failure);
                continue;
            }
            decisions => decisions?,
        };
        for (plan, decision) in batch.iter().zip(decisions) {
            let Decision::Worthwhile(form, gain) = decision else { continue };
            if !cx.is_notable(plan, gain.saved()) {
                continue;
            }
            let mut places = plan.ids().sorted().map(|id| headline(&cx.body[id]));
            let message = format!("{}: {gain}", cx.proposal(plan));
            let diagnostic = report.at(places.next().unwrap_or_default(), message);
            for place in places {
                diagnostic.related(place, "part of the same merge");
            }
            diagnostic.fix = Some(cx.fix(plan, form, constraints));
        }
    }
    outcome
}

/// A valid function and its accesses.
struct CoalesceContext<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    body: &'a Body,
    layout: Layout<'a>,
    accesses: Accesses<'a>,
    /// A sanitizer would report the extra bytes of a wide load.
    is_sanitized: bool,
    usage: OnceCell<Usage>,
}

enum Decision {
    Worthwhile(Form, Gain),
    /// The wide load would wait for this narrower store.
    Stalls(InstructionId),
    NoGain,
    Costly(Gain),
    LeftToOptimizer,
}

impl<'a> CoalesceContext<'a> {
    /// What the optimizer will do with code that it has not seen cannot be told from its accesses.
    fn of_optimized(context: &'a Context<'a>) -> Option<Self> {
        Unoptimized::of(context).is_none().then(|| Self::new(context, None))?
    }

    /// Makes the context. With an inspection, it uses the data layout that LLVM reasoned with.
    fn new(context: &'a Context<'a>, inspection: Option<&Inspection>) -> Option<Self> {
        let item = context.item.item();
        let (function, body) =
            item.function().zip(item.body()).filter(|_| context.item.is_valid())?;
        // A use-list order no longer fits once a value gains or loses a use.
        if context.module.is_partial() || context.has_use_list_order() {
            return None;
        }
        // It keeps vector registers out of kernels and interrupt handlers, and a merge may use them.
        if context.attributes(&function.attributes).any(|it| it.is("noimplicitfloat")) {
            return None;
        }
        let mut layout = Layout::new(context);
        if let Some(inspection) = inspection {
            let data = DataLayout::parse(&inspection.data_layout, layout.data.source);
            layout = Layout::with(data, context);
        }
        let is_sanitizer = |it: &Attribute| matches!(it.kind, AttributeKind::Keyword(word, _) if word.starts_with("sanitize_"));
        let is_sanitized = context.attributes(&function.attributes).any(is_sanitizer);
        let accesses = Accesses::new(context, body, &layout);
        Some(Self {
            context,
            function,
            body,
            layout,
            accesses,
            is_sanitized,
            usage: OnceCell::new(),
        })
    }

    fn is_candidate(&self, plan: &Plan, kinds: &[MergeKind]) -> bool {
        kinds.contains(&plan.kind)
            && self.is_notable(plan, plan.most_saved())
            && self.stalling_store(plan).is_none()
    }

    /// Whether a merge is worth a hint. None is on the way to a panic or out of an exception, and
    /// saving one access is only in a loop or a short function. Hover still tells of the others.
    fn is_notable(&self, plan: &Plan, saved: u32) -> bool {
        let (body, block) = (self.body, self.body[plan.span().0].block);
        let is_cold = likelihood::is_cold(body, block)
            || self.context.attributes(&self.function.attributes).any(|it| it.is("cold"));
        !is_cold
            && (saved > 1
                || body.instructions.len() <= SHORT_FUNCTION
                || body.loops().innermost(block).is_some())
    }

    fn inspect(&self, llvm: &dyn Llvm) -> Result<Inspection, Failure> {
        let slice = slice::text(self.context, slice::Extras::default()).map_err(refusal)?;
        let groups =
            self.accesses.all.iter().into_group_map_by(|it| (it.stretch, it.object, it.is_store()));
        let goals = groups.values().filter(|group| group.len() > 1).flat_map(|group| {
            let (first, last) = (slice::line(group[0].id), slice::line(group[group.len() - 1].id));
            group.iter().map(move |access| match (access.is_store(), slice::line(access.id)) {
                (true, line) => [line, last.min(line + REACH as u32)],
                (false, line) => [line, first.max(line.saturating_sub(REACH as u32))],
            })
        });
        let (target, keeps_layout) = (
            self.context.module.target().clone(),
            self.layout.data.source == LayoutSource::Written,
        );
        let goals = goals.sorted().collect();
        llvm.send(&InspectAccesses { slice, target, keeps_layout, goals })?.map_err(refusal)
    }

    /// A decision for each plan.
    fn decide(
        &self,
        plans: &[Plan<'a>],
        constraints: Constraints,
        llvm: &dyn Llvm,
    ) -> Result<Vec<Decision>, Failure> {
        let stalls = plans.iter().map(|plan| self.stalling_store(plan)).collect_vec();
        let tried = plans.iter().zip(&stalls).filter(|(_, stall)| stall.is_none());
        let variants = tried.flat_map(|(plan, _)| {
            std::iter::once(None)
                .chain(plan.forms().into_iter().map(Some))
                .map(move |form| (plan, form))
        });
        let mut costs =
            self.measure(&variants.collect_vec(), constraints, false, llvm)?.into_iter();
        let rule = |(plan, stall): (&Plan<'a>, Option<InstructionId>)| match stall {
            Some(store) => Decision::Stalls(store),
            None => self.compare(plan, &mut costs).unwrap_or(Decision::NoGain),
        };
        let mut decisions = plans.iter().zip(stalls).map(rule).collect_vec();

        let winners =
            plans.iter().zip(&mut decisions).filter_map(|(plan, decision)| match *decision {
                Decision::Worthwhile(form, _) => {
                    Some(([(plan, None), (plan, Some(form))], decision))
                }
                _ => None,
            });
        let (variants, winners): (Vec<_>, Vec<_>) = winners.unzip();
        let costs = self.measure(variants.as_flattened(), constraints, true, llvm)?;
        for (decision, (before, after)) in winners.into_iter().zip(costs.into_iter().tuples()) {
            if after.accesses() >= before.accesses() {
                *decision = Decision::LeftToOptimizer;
            }
        }
        Ok(decisions)
    }

    /// Takes the plan's cost as written from `costs`, and then that of each of its forms.
    fn compare(
        &self,
        plan: &Plan,
        costs: &mut impl Iterator<Item = protocol::coalescing::Cost>,
    ) -> Option<Decision> {
        let before = costs.next()?;
        let forms = plan.forms().into_iter().zip(costs);
        let saving = forms.filter(|(_, after)| after.accesses() < before.accesses());
        let (form, after) =
            saving.min_by_key(|(_, after)| after.accesses() + after.instructions)?;
        let gain = Gain::new(self, plan, before, after)?;
        Some(if gain.is_worthwhile() {
            Decision::Worthwhile(form, gain)
        } else {
            Decision::Costly(gain)
        })
    }

    /// The text of an attachment, as in `!dbg !7`.
    fn attachment(&self, instruction: &Instruction, kind: AttachmentKind) -> Option<&'a str> {
        Some(self.context.text(instruction.attachment(kind)?.range))
    }

    fn parameter(&self, index: usize) -> &'a [Attribute] {
        self.function.parameters.get(index).map_or(&[], |parameter| &parameter.attributes)
    }

    fn result_name(&self, id: InstructionId) -> String {
        let name =
            self.body[id].result.map(|it| self.body[it].name.spelling(self.context.source()));
        quote(name.unwrap_or_default())
    }
}
