use analyses::constants::{ConstantAnalysis, UseAfterFree};
use document::Report;

use crate::rules::{Check, rule};

rule! {
    /// Finds a use of memory that every path has freed before.
    ///
    /// The rule knows `free`, `delete` and Rust's deallocator. It follows the pointer through offsets and through the
    /// `alloca`s that hold variables, but not through other memory or into other functions.
    ///
    /// ```llvm,bad
    /// declare ptr @malloc(i64)
    /// declare void @free(ptr)
    ///
    /// define i64 @take() {
    ///   %box = call ptr @malloc(i64 8)
    ///   store i64 1, ptr %box
    ///   call void @free(ptr %box)
    ///   %value = load i64, ptr %box
    ///   ret i64 %value
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare ptr @malloc(i64)
    /// declare void @free(ptr)
    ///
    /// define i64 @take() {
    ///   %box = call ptr @malloc(i64 8)
    ///   store i64 1, ptr %box
    ///   %value = load i64, ptr %box
    ///   call void @free(ptr %box)
    ///   ret i64 %value
    /// }
    /// ```
    "use-after-free", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for found in analysis.uses_after_free() {
        if let Some(action) = found.action {
            add(analysis, found, &format!("{} memory that has been freed", action.verb()), report);
        }
    }
}

/// Reports a use, with the calls and the path that lead to it.
pub(super) fn add(
    analysis: &ConstantAnalysis,
    found: &UseAfterFree,
    predicate: &str,
    report: &mut Report,
) {
    let (user, free) = (&analysis.body[found.instruction], &analysis.body[found.free]);
    let diagnostic =
        report.at(found.pointer.range, format!("{} {predicate}", analysis.subject(user)));
    diagnostic.label =
        analysis.path(free.block, user.block).map(|path| format!("reached by {path}"));
    if let Some(allocation) = found.allocation {
        diagnostic.related(analysis.body[allocation].range, "allocated here");
    }
    diagnostic.related(free.range, "freed here");
}
