use analyses::constants::ConstantAnalysis;
use document::Report;
use ir::{Opcode, Term};

use crate::rules::{Check, rule};

rule! {
    /// Finds `xor` or `sub` of `undef` with itself.
    ///
    /// In assembly that clears a register, but each `undef` may be another value.
    ///
    /// ```llvm,bad
    /// define i32 @zero() {
    ///   %zero = xor i32 undef, undef
    ///   ret i32 %zero
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @zero() {
    ///   %zero = xor i32 0, 0
    ///   ret i32 %zero
    /// }
    /// ```
    "undef-arithmetic", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for instruction in
        analysis.instructions.iter().filter(|i| matches!(i.opcode, Opcode::Xor | Opcode::Sub))
    {
        if instruction.operands.iter().all(|operand| matches!(operand.term, Term::Undef)) {
            report
                .at(instruction.range, "the two `undef`s may differ, so this need not be zero")
                .help("write 0");
        }
    }
}
