use analyses::constants::ConstantAnalysis;
use document::Report;
use ir::{Flag, Instruction, Opcode, arithmetic};

use crate::rules::{Check, rule};

rule! {
    /// Finds arithmetic on constants that breaks its own `nsw` or `nuw`, and the least integer divided by -1.
    ///
    /// The first gives `poison`, and the second is undefined behaviour.
    ///
    /// ```llvm,bad
    /// define i8 @sum() {
    ///   %sum = add nsw i8 100, 100
    ///   ret i8 %sum
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i8 @sum() {
    ///   %sum = add nuw i8 100, 100
    ///   ret i8 %sum
    /// }
    /// ```
    "constant-overflow", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for &instruction in &analysis.instructions {
        let promises =
            instruction.flags.contains(Flag::Nsw) || instruction.flags.contains(Flag::Nuw);
        let divides = matches!(instruction.opcode, Opcode::SDiv | Opcode::SRem);
        if !promises && !divides {
            continue;
        }
        let Some((left, right)) = constants(analysis, instruction) else { continue };
        let ty = instruction.ty.scalar();
        if let Some((flag, result)) = arithmetic::broken_promise(instruction, left, right) {
            let (sign, flag) =
                (if flag == Flag::Nsw { "a signed" } else { "an unsigned" }, flag.name());
            report
                .at(
                    instruction.range,
                    format!(
                        "{result} does not fit in {sign} `{ty}`, so `{flag}` makes this poison"
                    ),
                )
                .help(format!("drop `{flag}` if it is meant to wrap"));
        } else if divides
            && right == -1
            && ty.bits().is_some_and(|bits| bits <= 128 && left == -1 << (bits - 1))
        {
            let subject = analysis.subject(instruction);
            report.at(
                instruction.range,
                format!("{subject} divides {left} by -1, which overflows `{ty}`"),
            );
        }
    }
}

fn constants<'a>(
    analysis: &ConstantAnalysis<'a>,
    instruction: &'a Instruction,
) -> Option<(i128, i128)> {
    match &*instruction.operands {
        [only] => Some((analysis.integer(only)?, 0)),
        [left, right] => analysis.integer(left).zip(analysis.integer(right)),
        _ => None,
    }
}
