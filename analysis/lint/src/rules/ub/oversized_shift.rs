use analyses::constants::{ConstantAnalysis, Known};
use document::Report;
use ir::{Opcode, arithmetic};

use crate::rules::{Check, rule};

rule! {
    /// Finds a shift by the width of its type or more.
    ///
    /// The result is `poison`, not zero.
    ///
    /// ```llvm,bad
    /// define i32 @top(i32 %n) {
    ///   %top = lshr i32 %n, 32
    ///   ret i32 %top
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @top(i32 %n) {
    ///   %top = lshr i32 %n, 31
    ///   ret i32 %top
    /// }
    /// ```
    "oversized-shift", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    use Opcode::{AShr, LShr, Shl};
    for shift in analysis.instructions.iter().filter(|i| matches!(i.opcode, Shl | LShr | AShr)) {
        let Some((amount, bits)) = shift.operands.get(1).zip(shift.ty.scalar().bits()) else {
            continue;
        };
        let found = analysis.lanes(amount).find_map(|(lane, known)| match known {
            Known::Integer(by) if arithmetic::unsigned(by, bits) >= bits.into() => Some((lane, by)),
            _ => None,
        });
        if let Some((lane, by)) = found {
            report
                .at(amount.range, format!("shifting an `i{bits}` by {by}{lane} gives poison"))
                .help(format!("the amount must be from 0 to {}", bits - 1));
        }
    }
}
