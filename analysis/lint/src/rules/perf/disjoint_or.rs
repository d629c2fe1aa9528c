use analyses::facts::{MOST_LOOPS, Names, Notation};
use analyses::slice::Extras;
use analyses::{facts, slice};
use document::{Context, Edit, Report};
use ir::{Body, Flag, Function, Instruction, LoopId, Opcode, Operand, Type};
use protocol::facts::HiddenRecurrences;
use protocol::request::{Failure, Llvm};
use syntax::release::first_with_flag;

use crate::rules::{Check, rule};

rule! {
    /// Finds an `or` in a loop that hides a recurrence, because it is not marked `disjoint`.
    ///
    /// An `or` of values that share no bits is an addition, but LLVM 22's SCEV reads it as one only
    /// when the flag says so. Without it the result is opaque to the vectorizer, to strength
    /// reduction and to dependence analysis. The rule reports an `or` only where LLVM proves the
    /// flag, and finds a recurrence once it is there.
    ///
    /// ```llvm,bad
    /// define void @clear_odd(ptr %a) {
    /// entry:
    ///   br label %loop
    /// loop:
    ///   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    ///   %odd = or i64 %i, 1
    ///   %element = getelementptr i32, ptr %a, i64 %odd
    ///   store i32 0, ptr %element
    ///   %next = add i64 %i, 2
    ///   %more = icmp ult i64 %next, 100
    ///   br i1 %more, label %loop, label %done
    /// done:
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @clear_odd(ptr %a) {
    /// entry:
    ///   br label %loop
    /// loop:
    ///   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    ///   %odd = or disjoint i64 %i, 1
    ///   %element = getelementptr i32, ptr %a, i64 %odd
    ///   store i32 0, ptr %element
    ///   %next = add i64 %i, 2
    ///   %more = icmp ult i64 %next, 100
    ///   br i1 %more, label %loop, label %done
    /// done:
    ///   ret void
    /// }
    /// ```
    "disjoint-or", Perf, Hint, Check::Llvm { wanted, check },
}

/// How many operands are followed from one `or` before it is left for LLVM to judge.
const MOST_STEPS: usize = 64;

fn check(
    context: &Context,
    _: &Function,
    body: &Body,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let extras = Extras { probes: true, ..Extras::default() };
    let Ok(slice) = slice::text(context, extras) else { return Ok(()) };
    let names = Names { body, source: context.source() };
    // Only through an address can the layout bear on an integer's bits.
    let rests_on_layout = analyses::layout::Layout::new(context).data.is_guessed()
        && body.instructions.iter().any(|instruction| instruction.opcode == Opcode::PtrToInt);
    let request = HiddenRecurrences { slice, target: context.module.target().clone() };
    for (line, recurrence) in llvm.send(&request)? {
        let Some(or) = names.instruction(line).filter(|or| or.opcode == Opcode::Or) else {
            continue;
        };
        let message =
            format!("this `or` hides the recurrence {} from SCEV", recurrence.quoted(names));
        let words = facts::words(names, &recurrence, false).unwrap_or_default();
        let diagnostic = report.at(or.range, message);
        diagnostic.label(format!("its operands share no bits: it {words}"));
        diagnostic.help("SCEV reads an `or` as an addition only when it is marked `disjoint`");
        let edit = [Edit::insert(or.opcode_range.end(), " disjoint")];
        if rests_on_layout {
            diagnostic.unsafe_fix("Add `disjoint`, assuming LLVM's default layout", edit)
        } else {
            diagnostic.safe_fix("Add `disjoint`", edit)
        };
    }
    Ok(())
}

/// Whether some `or` is made of counters and invariants alone. Few are, and LLVM is slow to ask.
fn wanted(context: &Context, _: &Function, body: &Body) -> bool {
    if first_with_flag(Opcode::Or, Flag::Disjoint) > Some(context.module.release().number) {
        return false;
    }
    let mut ors = body.instructions.iter().filter(|instruction| {
        instruction.opcode == Opcode::Or
            && !instruction.flags.contains(Flag::Disjoint)
            && matches!(instruction.ty, Type::Integer(2..))
    });
    let could_recur = |or: &Instruction| {
        let within = body.loops().innermost(or.block)?;
        Walk { body, within, steps: MOST_STEPS }.operation(or)
    };
    ors.any(|or| could_recur(or) == Some(Evolution::Counting))
        && body.loops().all.len() <= MOST_LOOPS
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evolution {
    Invariant,
    Counting,
}

/// A walk up from an `or`. Its methods give nothing for a value that SCEV can have no formula for.
struct Walk<'a> {
    body: &'a Body,
    within: LoopId,
    steps: usize,
}

impl Walk<'_> {
    fn operand(&mut self, operand: &Operand) -> Option<Evolution> {
        let Some(instruction) = self.body.defining(operand) else {
            return Some(Evolution::Invariant);
        };
        let is_inside = self.body.loops().contains(self.within, instruction.block);
        let Some(steps) = self.steps.checked_sub(1) else { return Some(Evolution::Counting) };
        self.steps = steps;
        self.operation(instruction).or((!is_inside).then_some(Evolution::Invariant))
    }

    fn operation(&mut self, instruction: &Instruction) -> Option<Evolution> {
        use Opcode::*;
        match instruction.opcode {
            Phi => self.counts(instruction).then_some(Evolution::Counting),
            Add | Sub | Mul | Shl | Or | LShr | AShr | UDiv | Trunc | ZExt | SExt | PtrToInt
            | GetElementPtr => {
                let mut shapes = instruction.operands.iter().map(|operand| self.operand(operand));
                shapes.try_fold(Evolution::Invariant, |shape, next| Some(shape.max(next?)))
            }
            _ => None,
        }
    }

    /// Whether `phi` is in a loop's header and comes back by a sum.
    fn counts(&self, phi: &Instruction) -> bool {
        let (body, loops) = (self.body, self.body.loops());
        let Some(own) = loops.headed_by(phi.block) else { return false };
        let is_latch = |from: &Operand| from.block().is_some_and(|from| loops.contains(own, from));
        phi.incoming().filter(|(_, from)| is_latch(from)).all(|(next, _)| {
            body.defining(next).is_some_and(|next| {
                matches!(next.opcode, Opcode::Add | Opcode::Sub | Opcode::GetElementPtr)
            })
        })
    }
}
