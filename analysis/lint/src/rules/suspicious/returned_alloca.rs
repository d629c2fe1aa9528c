use analyses::constants::{Base, ConstantAnalysis};
use document::Report;
use ir::Opcode;

use crate::rules::{Check, rule};

rule! {
    /// Finds a function that returns a pointer into one of its own `alloca`s.
    ///
    /// The memory is gone by the time that the caller sees the pointer.
    ///
    /// ```llvm,bad
    /// declare ptr @malloc(i64)
    ///
    /// define ptr @make() {
    ///   %object = alloca i64
    ///   ret ptr %object
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare ptr @malloc(i64)
    ///
    /// define ptr @make() {
    ///   %object = call ptr @malloc(i64 8)
    ///   ret ptr %object
    /// }
    /// ```
    "returned-alloca", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let returns =
        analysis.instructions.iter().filter(|instruction| instruction.opcode == Opcode::Ret);
    for value in
        returns.filter_map(|ret| ret.operands.first()).filter(|value| value.ty.is_pointer())
    {
        if let Some(base @ Base::Slot(_)) = analysis.known(value).base() {
            let message = format!(
                "this returns a pointer into {}, which dies with the call",
                analysis.object_name(base)
            );
            report
                .at(value.range, message)
                .help("allocate on the heap, or let the caller pass the memory");
            analysis.relate(base, "on the stack", report);
        }
    }
}
