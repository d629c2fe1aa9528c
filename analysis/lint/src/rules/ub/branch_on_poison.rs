use analyses::constants::ConstantAnalysis;
use document::Report;
use ir::Opcode;

use crate::rules::{Check, rule};

rule! {
    /// Finds a `br` or a `switch` on `poison` or `undef`.
    ///
    /// It does not go either way: the optimizer may delete the whole path.
    ///
    /// ```llvm,bad
    /// define void @choose(i1 %flag) {
    ///   br i1 undef, label %one, label %other
    /// one:
    ///   ret void
    /// other:
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @choose(i1 %flag) {
    ///   br i1 %flag, label %one, label %other
    /// one:
    ///   ret void
    /// other:
    ///   ret void
    /// }
    /// ```
    "branch-on-poison", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for branch in
        analysis.instructions.iter().filter(|i| matches!(i.opcode, Opcode::Br | Opcode::Switch))
    {
        if let Some(condition) = branch.operands.first()
            && let Some(constant) = analysis.known(condition).undefined()
        {
            report
                .at(
                    condition.range,
                    format!("{} branches on `{constant}`", analysis.subject(branch)),
                )
                .help("use a real condition, or `freeze` it if any way will do");
        }
    }
}
