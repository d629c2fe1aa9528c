//! What would end a loop's spills: fewer values across a call, or less unrolling.

use document::wording::{counted, listed, quote};
use ir::{AttachmentKind, Instruction, InstructionId, LoopId, Opcode};
use itertools::Itertools;
use protocol::allocation::Region;

use super::SpillAnalysis;
use super::spills::loop_instructions;
use crate::demangle::demangle;
use crate::operations::{accessed_type, is_real_call};
use crate::source::Variables;

/// How many of the values that live across a call are named.
const MOST_NAMED: usize = 6;
/// A call that runs on fewer trips than this is not what makes a loop spill.
const RARE: f64 = 0.05;

pub(super) struct Advice {
    pub text: String,
    /// The call that is to blame.
    pub call: Option<InstructionId>,
}

impl SpillAnalysis<'_> {
    pub(super) fn loop_advice(&self, id: LoopId, class: usize, region: &Region) -> Advice {
        let inside = loop_instructions(self.body, id);
        let calls = inside.clone().filter(|&it| is_real_call(self.context, &self.body[it]));
        let call = self.pressure.peak_point(class, calls).filter(|&call| {
            let fits = self.pressure.registers.classes[class].available
                >= Some(self.pressure.peak(inside.clone())[class]);
            self.pressure.after(call)[class] > 0 && (fits || region.calls_run >= RARE)
        });
        let text = match (call, self.unroll_factor(id)) {
            (Some(call), _) => format!(
                "{}: inline the callee, move the call out of the loop, or keep fewer values across it",
                self.across(call, class)
            ),
            (None, 2..) => format!(
                "the loop is unrolled or interleaved {} times, and each copy has values of its own: use a smaller factor",
                self.unroll_factor(id)
            ),
            _ => "keep fewer values live in the loop: split it in two, or work on less at a time"
                .into(),
        };
        Advice { text, call }
    }

    /// Names the values of a class that live across a call, those with a name in the source first.
    pub(super) fn across(&self, call: InstructionId, class: usize) -> String {
        let (variables, instruction) = (Variables::new(self.context, self.body), &self.body[call]);
        let live = self.pressure.live_after(call).into_iter().filter(|&value| {
            self.pressure.demand(value)[class] > 0 && Some(value) != instruction.result
        });
        let live =
            live.sorted_by_cached_key(|&value| variables.name(value).is_none()).collect_vec();
        let names = live.iter().map(|&value| variables.quoted(value)).unique();
        let mut names = names.take(MOST_NAMED).collect_vec();
        names.extend(
            (live.len() > names.len()).then(|| counted(live.len() - names.len(), "more value")),
        );
        let callee = instruction.callee().filter(|callee| callee.global().is_some());
        let callee = callee.map(|callee| self.context.text(callee.range)).map(|name| {
            format!("the call of {}", quote(demangle(name).as_deref().unwrap_or(name)))
        });
        format!(
            "{} must live across {}, which preserves few registers",
            if names.is_empty() { "values".into() } else { listed(&names, "and") },
            callee.as_deref().unwrap_or("a call"),
        )
    }

    /// How many copies of one body a loop has: its counter steps by that many, and each access and
    /// each multiplication is there that often.
    fn unroll_factor(&self, id: LoopId) -> u64 {
        let body = self.body;
        let inside = loop_instructions(body, id).map(|id| &body[id]);
        let is_work = |it: &&Instruction| {
            it.address().is_some() || matches!(it.opcode, Opcode::Mul | Opcode::FMul | Opcode::FAdd)
        };
        let work = inside.filter(is_work);
        let lanes = work.clone().filter(|it| matches!(it.opcode, Opcode::Load | Opcode::Store));
        let lanes = lanes.map(|it| accessed_type(it).lanes().map_or(1, |(count, _)| count)).min();
        let location = |it: &Instruction| it.attachment(AttachmentKind::Debug)?.node();
        let copies = work.counts_by(|it| (it.opcode, &it.ty, location(it))).into_values();
        let copies = copies.map(|count| count as u64).reduce(common_divisor).unwrap_or(1);
        let phis = body[body.loops()[id].header].instructions().map(|id| &body[id]);
        let steps = phis.flat_map(|phi| {
            let next = phi.incoming().filter_map(|(value, _)| body.defining(value));
            next.filter(|it| it.opcode == Opcode::Add && it.operands[0].value() == phi.result)
        });
        let step = steps
            .filter_map(|add| u64::try_from(add.operands[1].integer()?.unsigned_abs()).ok())
            .min();
        common_divisor(copies, (step.unwrap_or(1) / lanes.unwrap_or(1)).max(1))
    }
}

fn common_divisor(left: u64, right: u64) -> u64 {
    if right == 0 { left } else { common_divisor(right, left % right) }
}
