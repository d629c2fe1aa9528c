use document::{Context, Edit, Report};
use ir::{Body, Function, Instruction, Opcode, Operand, Term};

use crate::rules::{Check, rule};

rule! {
    /// Finds `undef` in an instruction, where `poison` is most often meant.
    ///
    /// `poison` is the placeholder for a value that is never looked at, and is easier to optimize.
    /// `undef` is left for uninitialized memory and padding, so a global's initializer may have it.
    /// The fix is safe where no lane of the `undef` is ever selected.
    ///
    /// ```llvm,bad
    /// define <2 x i32> @swap(<2 x i32> %pair) {
    ///   %swapped = shufflevector <2 x i32> %pair, <2 x i32> undef, <2 x i32> <i32 1, i32 0>
    ///   ret <2 x i32> %swapped
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define <2 x i32> @swap(<2 x i32> %pair) {
    ///   %swapped = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
    ///   ret <2 x i32> %swapped
    /// }
    /// ```
    "undef-value", Style, Hint, Check::Function(check)
}

fn check(_: &Context, _: &Function, body: &Body, report: &mut Report) {
    for instruction in body.instructions.iter() {
        let values = instruction.operands.iter().enumerate();
        let values = values.filter(|(_, operand)| !matches!(operand.term, Term::Metadata(_)));
        let (mut places, mut is_safe) = (Vec::new(), true);
        for (index, operand) in values {
            let before = places.len();
            operand.walk(&mut |part| {
                places.extend(matches!(part.term, Term::Undef).then_some(part.range));
            });
            is_safe &= places.len() == before || is_unobserved(instruction, index);
        }
        let Some(&first) = places.first() else { continue };
        let edits = places.into_iter().map(|place| Edit::replace(place, "poison"));
        let diagnostic = report.at(first, "`undef` is deprecated as a placeholder");
        diagnostic.help("write `poison`, unless this stands for uninitialized memory");
        if is_safe {
            diagnostic.safe_fix("Use `poison`", edits);
        } else {
            diagnostic
                .unsafe_fix("Use `poison`, assuming that the value is never looked at", edits);
        }
    }
}

fn is_unobserved(instruction: &Instruction, index: usize) -> bool {
    let (Opcode::ShuffleVector, [first, _, mask]) = (instruction.opcode, &*instruction.operands)
    else {
        return false;
    };
    let count = first.ty.lanes().map_or(0, |(count, _)| i128::from(count));
    let avoids = |lane: &Operand| match lane.term {
        Term::Undef | Term::Poison => true,
        _ => lane.integer().is_some_and(|lane| usize::from(lane >= count) != index),
    };
    // In a mask, LLVM reads `undef` as `poison`.
    index == 2
        || match &mask.term {
            Term::Aggregate(_, lanes) => lanes.iter().all(avoids),
            _ => avoids(mask),
        }
}
