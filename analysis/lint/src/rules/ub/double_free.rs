use analyses::constants::ConstantAnalysis;
use document::Report;

use super::use_after_free;
use crate::rules::{Check, rule};

rule! {
    /// Finds a `free` or a `delete` of memory that every path has freed before.
    ///
    /// It follows pointers as `use-after-free` does.
    ///
    /// ```llvm,bad
    /// declare void @free(ptr)
    ///
    /// define void @drop(ptr %box) {
    ///   call void @free(ptr %box)
    ///   call void @free(ptr %box)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @free(ptr)
    ///
    /// define void @drop(ptr %box) {
    ///   call void @free(ptr %box)
    ///   ret void
    /// }
    /// ```
    "double-free", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for found in analysis.uses_after_free().iter().filter(|found| found.action.is_none()) {
        use_after_free::add(analysis, found, "frees memory that has been freed already", report);
    }
}
