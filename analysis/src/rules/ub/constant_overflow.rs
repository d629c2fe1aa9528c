use crate::Report;
use crate::ir::{Flag, Instruction, Opcode, arithmetic};
use crate::rules::{Check, rule};
use crate::survey::Survey;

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
    "constant-overflow", Ub, Warning, Check::Survey(check)
}

fn check(survey: &Survey, report: &mut Report) {
    for &instruction in &survey.instructions {
        let promises =
            instruction.flags.contains(Flag::Nsw) || instruction.flags.contains(Flag::Nuw);
        let divides = matches!(instruction.opcode, Opcode::SDiv | Opcode::SRem);
        if !promises && !divides {
            continue;
        }
        let Some((left, right)) = constants(survey, instruction) else { continue };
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
            let subject = survey.subject(instruction);
            report.at(
                instruction.range,
                format!("{subject} divides {left} by -1, which overflows `{ty}`"),
            );
        }
    }
}

fn constants<'a>(survey: &Survey<'a>, instruction: &'a Instruction) -> Option<(i128, i128)> {
    match &*instruction.operands {
        [only] => Some((survey.integer(only)?, 0)),
        [left, right] => survey.integer(left).zip(survey.integer(right)),
        _ => None,
    }
}
