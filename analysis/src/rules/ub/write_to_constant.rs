use crate::Report;
use crate::ir::{Architecture, Type};
use crate::rules::{Check, rule};
use crate::survey::{Action, Base, Survey};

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
    "write-to-constant", Ub, Warning, Check::Survey(check)
}

const UNLESS_WRITABLE: &str = "which faults unless the program has made its code writable";

fn check(survey: &Survey, report: &mut Report) {
    let is_amdgpu = survey.context.module.target().architecture() == Architecture::AmdGcn;
    for access in survey.accesses.iter().filter(|access| access.action == Action::Write) {
        let (range, subject) =
            (access.pointer.range, || survey.subject(&survey.body[access.instruction]));
        match access.known.base() {
            Some(base) if survey.variable(base).is_some_and(|variable| variable.is_constant) => {
                let message =
                    format!("{} writes to the constant {}", subject(), survey.object_name(base));
                report.at(range, message).help("make it a `global`, or write to a copy");
                survey.relate(base, "it is `constant`", report);
            }
            Some(base @ Base::Global(key))
                if survey.context.lookup(key).is_some_and(|item| item.function().is_some()) =>
            {
                let name = survey.object_name(base);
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
                && !survey.context.item.is_old =>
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
