//! Compiles the code around a merge, before and after, as two small functions.
//!
//! A back end merges accesses within a block, so a few lines show what the whole function would.
//! That weeds out most plans at a cost that is apart from the size of their function.

use std::fmt::Write;
use std::ops::RangeInclusive;

use ir::{
    AttachmentKind, AttributeKind, Definition, Id, Instruction, InstructionId, Opcode, Operand,
    ValueId,
};
use itertools::Itertools;
use protocol::coalescing::{Cost, MeasureTrials, TRIAL_PREFIX};
use protocol::request::{Failure, Llvm};
use rustc_hash::FxHashSet;

use super::CoalesceContext;
use super::access::is_barrier;
use super::plan::{Constraints, Plan};
use super::rewrite::{Form, Rewrite, Writer};
use crate::operations::intrinsic;
use crate::slice::{self, refusal};

/// How many instructions are taken on each side, to show what folds into an access.
const MARGIN: usize = 12;
/// How many steps of an address that is computed earlier are computed again.
const ADDRESS_STEPS: usize = 6;
/// The intrinsics that make no code. Some take operands that cannot be parameters.
const MARKERS: [&str; 4] = ["dbg.", "lifetime.", "assume", "experimental.noalias"];
const ALIAS_METADATA: [AttachmentKind; 3] =
    [AttachmentKind::Tbaa, AttachmentKind::AliasScope, AttachmentKind::NoAlias];
const TARGET_ATTRIBUTES: [&str; 6] = [
    "target-cpu",
    "target-features",
    "tune-cpu",
    "prefer-vector-width",
    "min-legal-vector-width",
    "use-soft-float",
];

/// A plan in one of its forms, or in none: as it is written.
pub(super) type Variant<'p, 'a> = (&'p Plan<'a>, Option<Form>);

impl<'a> CoalesceContext<'a> {
    /// The cost of each variant.
    pub(super) fn measure(
        &self,
        variants: &[Variant<'_, 'a>],
        constraints: Constraints,
        optimizes: bool,
        llvm: &dyn Llvm,
    ) -> Result<Vec<Cost>, Failure> {
        if variants.is_empty() {
            return Ok(Vec::new());
        }
        let spell = |operand: &Operand| {
            operand.value().map_or_else(|| self.context.text(operand.range).into(), name)
        };
        let functions = variants.iter().enumerate().map(|(index, &(plan, form))| {
            let rewrite =
                form.map(|form| Writer::new(self, constraints, &spell).plans([(plan, form)]));
            Trial::new(self, plan).text(index, &rewrite.unwrap_or_default())
        });
        let module =
            slice::of_functions(self.context, &functions.collect_vec()).map_err(refusal)?;
        let target = self.context.module.target().clone();
        let costs = llvm.send(&MeasureTrials { module, target, optimizes })?.map_err(refusal)?;
        let cost = |index| costs.get(&format!("{TRIAL_PREFIX}{index}")).copied();
        let costs: Option<_> = (0..variants.len()).map(cost).collect();
        costs.ok_or_else(|| refusal("the back end wrote no code for a merge"))
    }
}

fn name(value: ValueId) -> String {
    format!("%v{}", value.index())
}

struct Trial<'s, 'a> {
    cx: &'s CoalesceContext<'a>,
    window: RangeInclusive<InstructionId>,
    defined: FxHashSet<ValueId>,
    parameters: String,
    code: String,
}

impl<'s, 'a> Trial<'s, 'a> {
    fn new(cx: &'s CoalesceContext<'a>, plan: &Plan) -> Self {
        let (body, (first, last)) = (cx.body, plan.span());
        let is_plain = |id: &InstructionId| {
            let is_call = body[*id].opcode.is_call() && intrinsic(cx.context, &body[*id]).is_none();
            !is_call && !is_barrier(cx.context, &body[*id])
        };
        let before =
            (0..first.index()).rev().map(InstructionId::new).take(MARGIN).take_while(is_plain);
        let after =
            (last.index() + 1..body.instructions.len()).map(InstructionId::new).take(MARGIN);
        let window =
            before.last().unwrap_or(first)..=after.take_while(is_plain).last().unwrap_or(last);
        Self {
            cx,
            window,
            defined: FxHashSet::default(),
            parameters: String::new(),
            code: String::new(),
        }
    }

    fn text(mut self, index: usize, rewrite: &Rewrite) -> String {
        let (context, body) = (self.cx.context, self.cx.body);
        let ids = (self.window.start().index()..=self.window.end().index()).map(InstructionId::new);
        let is_marker = |it| {
            intrinsic(context, it).is_some_and(|name| MARKERS.iter().any(|it| name.starts_with(it)))
        };
        let ids = ids
            .filter(|&id| body[id].opcode != Opcode::Alloca && !is_marker(&body[id]))
            .collect_vec();
        for &id in &ids {
            self.provide_operands(&body[id], ADDRESS_STEPS);
            self.defined.extend(body[id].result);
            let Some(replacement) = rewrite.get(&id) else {
                self.copy(&body[id]);
                continue;
            };
            let own = body[id].result.zip(replacement.own.as_ref());
            let own = own.map(|(result, own)| format!("{} = {own}", name(result)));
            self.code.extend(replacement.new.iter().chain(&own).flat_map(|line| [line, "\n"]));
        }
        // A volatile store keeps alive what later code needs, and is not counted.
        for value in ids
            .iter()
            .filter_map(|&id| body[id].result)
            .filter(|&it| self.escapes(it))
            .collect_vec()
        {
            let _ =
                writeln!(self.code, "store volatile {} {}, ptr %out", body[value].ty, name(value));
        }
        let (parameters, attributes, code) = (&self.parameters, self.attributes(), &self.code);
        format!(
            "define void @{TRIAL_PREFIX}{index}(ptr %out{parameters}) nounwind{attributes} {{\n{code}ret void\n}}"
        )
    }

    fn escapes(&self, value: ValueId) -> bool {
        let span = self.cx.usage().spans[value];
        span.is_some_and(|(first, last)| {
            !self.window.contains(&first) || !self.window.contains(&last)
        })
    }

    fn provide_operands(&mut self, instruction: &Instruction, steps: usize) {
        for value in instruction.operands.iter().filter_map(Operand::value) {
            if self.defined.insert(value) {
                self.provide(value, steps);
            }
        }
    }

    /// Computes a value from outside the window again if it is part of an address, or else takes it
    /// as a parameter.
    fn provide(&mut self, value: ValueId, steps: usize) {
        let (cx, body) = (self.cx, self.cx.body);
        let attributes = match body[value].definition {
            Definition::Instruction(id) if steps > 0 && is_address_step(&body[id]) => {
                self.provide_operands(&body[id], steps - 1);
                return self.copy(&body[id]);
            }
            Definition::Instruction(id) if body[id].opcode == Opcode::Alloca => {
                format!("noalias align {}", body[id].alignment.unwrap_or(1))
            }
            Definition::Parameter(index) => {
                let kept =
                    cx.parameter(index).iter().filter(|it| it.is("noalias") || it.is("align"));
                kept.map(|attribute| cx.context.text(attribute.range)).join(" ")
            }
            _ => String::new(),
        };
        let _ = write!(self.parameters, ", {} {attributes} {}", body[value].ty, name(value));
    }

    /// Copies an instruction with names of our own, since numbered values would be out of order.
    fn copy(&mut self, instruction: &Instruction) {
        let (cx, source) = (self.cx, self.cx.context.source());
        if let Some(result) = instruction.result {
            let _ = write!(self.code, "{} = ", name(result));
        }
        let mut copied = usize::from(instruction.opcode_range.start());
        for (operand, value) in instruction.operands.iter().filter_map(|it| Some((it, it.value()?)))
        {
            self.code += &source[copied..operand.range.start().into()];
            self.code += &name(value);
            copied = operand.range.end().into();
        }
        let end =
            instruction.attachments.first().map_or(instruction.range.end(), |it| it.range.start());
        self.code += source[copied..end.into()].trim_end().trim_end_matches(',');
        for attachment in ALIAS_METADATA.iter().filter_map(|&kind| cx.attachment(instruction, kind))
        {
            let _ = write!(self.code, ", {attachment}");
        }
        self.code.push('\n');
    }

    fn attributes(&self) -> String {
        let all = self.cx.context.attributes(&self.cx.function.attributes);
        let kept = all.filter_map(|attribute| match &attribute.kind {
            AttributeKind::Text(text) if TARGET_ATTRIBUTES.contains(&&*text.key) => {
                Some(format!(" {attribute}"))
            }
            AttributeKind::Keyword(word @ ("optsize" | "minsize"), _) => Some(format!(" {word}")),
            _ => None,
        });
        kept.collect()
    }
}

fn is_address_step(instruction: &Instruction) -> bool {
    match instruction.opcode {
        Opcode::GetElementPtr | Opcode::SExt | Opcode::ZExt => true,
        Opcode::BitCast => instruction.ty.is_pointer(),
        Opcode::Add | Opcode::Or => instruction.operands[1].integer().is_some(),
        _ => false,
    }
}
