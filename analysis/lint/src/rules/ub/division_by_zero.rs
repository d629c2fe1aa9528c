use analyses::constants::{ConstantAnalysis, Known};
use document::Report;
use ir::Opcode;

use crate::rules::{Check, rule};

rule! {
    /// Finds an integer division or remainder by zero, `undef` or `poison`, in any lane.
    ///
    /// The optimizer may delete the whole path.
    ///
    /// ```llvm,bad
    /// define i32 @half(i32 %n) {
    ///   %half = udiv i32 %n, 0
    ///   ret i32 %half
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @half(i32 %n) {
    ///   %half = udiv i32 %n, 2
    ///   ret i32 %half
    /// }
    /// ```
    "division-by-zero", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    use Opcode::{SDiv, SRem, UDiv, URem};
    for division in
        analysis.instructions.iter().filter(|i| matches!(i.opcode, UDiv | SDiv | URem | SRem))
    {
        let Some(divisor) = division.operands.get(1) else { continue };
        let found = analysis.lanes(divisor).find_map(|(lane, known)| match known {
            Known::Integer(0) => Some(format!("divides by zero{lane}")),
            _ => known
                .undefined()
                .map(|name| format!("divides by `{name}`{lane}, which may be zero")),
        });
        if let Some(fault) = found {
            report.at(divisor.range, format!("{} {fault}", analysis.subject(division)));
        }
    }
}
