//! Accesses to neighbouring bytes of one object that can be a single access.
//!
//! We plan merges from byte offsets, and LLVM's alias analysis says how far each access can move. The
//! back end then compiles a few lines around each merge, and the whole function for those that gain.

mod access;
mod advice;
mod confirmation;
mod edits;
mod findings;
mod obstacle;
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
use document::Context;
use edits::Usage;
pub use findings::{could_merge, report};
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

use crate::aggregates;
use crate::layout::Layout;
use crate::pressure::Unoptimized;
use crate::slice::{self, refusal};
use crate::source::Variables;

/// A plan that gains where it stands, in its best form.
#[derive(Clone)]
struct Merge<'a> {
    plan: Plan<'a>,
    form: Form,
    gain: Gain,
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
    variables: OnceCell<Variables<'a>>,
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
        let is_judged = Unoptimized::of(context).is_none() && !aggregates::has_huge(context);
        is_judged.then(|| Self::new(context, None))?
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
            variables: OnceCell::new(),
        })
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

    fn variables(&self) -> &Variables<'a> {
        self.variables.get_or_init(|| Variables::new(self.context, self.body))
    }
}
