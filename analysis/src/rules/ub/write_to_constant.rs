use crate::Report;
use crate::ir::Type;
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

fn check(survey: &Survey, report: &mut Report) {
    let is_amdgpu =
        survey.context.module.target().triple.as_ref().is_some_and(|t| t.starts_with("amdgcn"));
    for access in survey.accesses.iter().filter(|access| access.action == Action::Write) {
        let range = access.pointer.range;
        match access.known.base() {
            Some(base) if survey.variable(base).is_some_and(|variable| variable.is_constant) => {
                let message = format!("this writes to the constant {}", survey.object_name(base));
                report.at(range, message).help("make it a `global`, or write to a copy");
                survey.relate(base, "it is `constant`", report);
            }
            Some(base @ Base::Global(key))
                if survey.context.lookup(key).is_some_and(|item| item.function().is_some()) =>
            {
                report
                    .at(range, format!("this writes to the code of {}", survey.object_name(base)));
            }
            Some(Base::BlockAddress) => {
                report.at(range, "this writes to the code of a block");
            }
            // Before LLVM 7, address space 4 was the flat one.
            _ if is_amdgpu
                && let Type::Pointer(space @ (4 | 6)) = access.pointer.ty
                && !survey.context.item.is_old =>
            {
                report.at(
                    range,
                    format!("this writes to address space {space}, which is constant on AMDGPU"),
                );
            }
            _ => {}
        }
    }
}
