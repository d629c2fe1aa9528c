use analyses::constants::{Action, Base, ConstantAnalysis};
use document::Report;
use ir::{Architecture, Type};

use crate::rules::{Check, rule};

rule! {
    /// Finds a write to a `constant` global, to code, or to one of AMDGPU's constant address spaces.
    ///
    /// ```llvm,bad
    /// @count = constant i32 0
    ///
    /// define void @reset() {
    ///   store i32 1, ptr @count
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// @count = global i32 0
    ///
    /// define void @reset() {
    ///   store i32 1, ptr @count
    ///   ret void
    /// }
    /// ```
    "write-to-constant", Ub, Warning, Check::Constants(check)
}

const UNLESS_WRITABLE: &str = "which faults unless the program has made its code writable";

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let is_amdgpu = analysis.context.module.architecture() == Architecture::AmdGcn;
    for access in analysis.accesses.iter().filter(|access| access.action == Action::Write) {
        let (range, subject) =
            (access.pointer.range, || analysis.subject(&analysis.body[access.instruction]));
        match access.known.base() {
            Some(base) if analysis.variable(base).is_some_and(|variable| variable.is_constant) => {
                let message =
                    format!("{} writes to the constant {}", subject(), analysis.object_name(base));
                report.at(range, message).help("make it a `global`, or write to a copy");
                analysis.relate(base, "it is `constant`", report);
            }
            Some(base @ Base::Global(key))
                if analysis.context.lookup(key).is_some_and(|item| item.function().is_some()) =>
            {
                let name = analysis.object_name(base);
                report.at(
                    range,
                    format!("{} writes to the code of {name}, {UNLESS_WRITABLE}", subject()),
                );
            }
            Some(Base::BlockAddress) => {
                report.at(
                    range,
                    format!("{} writes to the code of a block, {UNLESS_WRITABLE}", subject()),
                );
            }
            // Before LLVM 7, address space 4 was the flat one.
            _ if is_amdgpu
                && let Type::Pointer(space @ (4 | 6)) = access.pointer.ty
                && !analysis.context.item.is_old() =>
            {
                report.at(
                    range,
                    format!(
                        "{} writes to address space {space}, which is constant on AMDGPU",
                        subject()
                    ),
                );
            }
            _ => {}
        }
    }
}
