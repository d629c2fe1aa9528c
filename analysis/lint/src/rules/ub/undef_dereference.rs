use analyses::constants::ConstantAnalysis;
use document::Report;

use crate::rules::{Check, rule};

rule! {
    /// Finds a load, a store or a call through `undef` or `poison`.
    ///
    /// `store i1 true, ptr poison` is left alone: passes write it for `unreachable`.
    ///
    /// ```llvm,bad
    /// define void @clear(ptr %to) {
    ///   store i32 0, ptr undef
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @clear(ptr %to) {
    ///   store i32 0, ptr %to
    ///   ret void
    /// }
    /// ```
    "undef-dereference", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for access in &analysis.accesses {
        if let Some(constant) = access.known.undefined() {
            let message =
                format!("{} through a pointer that is `{constant}`", analysis.describe(access));
            report
                .at(access.pointer.range, message)
                .help("the optimizer takes this code for unreachable");
        }
    }
}
