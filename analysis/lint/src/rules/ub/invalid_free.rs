use analyses::constants::{Base, ConstantAnalysis, MemoryLocation};
use document::Report;

use crate::rules::{Check, rule};

rule! {
    /// Finds a `free` or a `delete` of what no allocator returned: an `alloca`, a global, or the middle of an object.
    ///
    /// Code with a small buffer of its own frees only after a test, so the call must lie on every path.
    ///
    /// ```llvm,bad
    /// declare void @free(ptr)
    ///
    /// define void @run() {
    ///   %box = alloca i64
    ///   call void @free(ptr %box)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @run() {
    ///   %box = alloca i64
    ///   ret void
    /// }
    /// ```
    "invalid-free", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in &analysis.calls {
        let Some(pointer) = site.freed() else { continue };
        let Some(MemoryLocation { base, offset }) = analysis.known(pointer).place() else {
            continue;
        };
        let fault = match (base, offset) {
            (Base::Slot(_), _) => "which is on the stack".into(),
            (Base::Global(_), _) => "which is a global".into(),
            (Base::Allocation(_), Some(offset @ 1..)) => format!("but from offset {offset}"),
            _ => continue,
        };
        let (body, block) = (analysis.body, site.instruction.block);
        if body
            .last_unavoidable_block()
            .is_some_and(|last| body.dominators().dominates(block, last))
        {
            let (subject, name) = (analysis.subject(site.instruction), analysis.object_name(base));
            report.at(pointer.range, format!("{subject} frees {name}, {fault}"));
            analysis.relate(base, "the object", report);
        }
    }
}
