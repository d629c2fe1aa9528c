use analyses::constants::ConstantAnalysis;
use document::{Edit, Report};
use ir::{Flag, Opcode};

use crate::rules::{Check, rule};

rule! {
    /// Finds a `ret` that can be reached in a `noreturn` function.
    ///
    /// Callers have no code to return to.
    ///
    /// ```llvm,bad
    /// declare void @report()
    ///
    /// define void @fail() noreturn {
    ///   call void @report()
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @report()
    ///
    /// define void @fail() noreturn {
    ///   call void @report()
    ///   call void @llvm.trap()
    ///   unreachable
    /// }
    /// ```
    "return-from-noreturn", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    if analysis.attribute(&analysis.function.attributes, "noreturn").is_none() {
        return;
    }
    for (index, ret) in
        analysis.instructions.iter().enumerate().filter(|(_, i)| i.opcode == Opcode::Ret)
    {
        // These calls must be followed by a `ret`, whether they return or not.
        let mut before = analysis.instructions[..index].iter().rev().take(2);
        let is_forced = before.any(|call| {
            let callee = call.callee().map_or("", |callee| analysis.context.text(callee.range));
            call.flags.contains(Flag::MustTail)
                || syntax::literal::is_intrinsic(callee, "llvm.experimental.deoptimize")
        });
        if !is_forced {
            report
                .at(
                    ret.range,
                    format!("{} returns from a `noreturn` function", analysis.subject(ret)),
                )
                .help("drop `noreturn`, or end with a call that does not return")
                .unsafe_fix(
                    "Use `unreachable`, assuming that control never gets here",
                    [Edit::replace(ret.range, "unreachable")],
                );
        }
    }
}
