use crate::Report;
use crate::ir::Type;
use crate::rules::{Check, rule};
use crate::survey::{Base, Place, Survey};

rule! {
    /// Finds an access that claims more alignment than its `alloca` or global gives it at that offset.
    ///
    /// A load or a store with no `align` claims the alignment of its type.
    ///
    /// ```llvm,bad
    /// define void @fill() {
    ///   %buffer = alloca [16 x i8], align 1
    ///   store i32 0, ptr %buffer, align 4
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @fill() {
    ///   %buffer = alloca [16 x i8], align 4
    ///   store i32 0, ptr %buffer, align 4
    ///   ret void
    /// }
    /// ```
    "misaligned-access", Ub, Warning, Check::Survey(check)
}

fn check(survey: &Survey, report: &mut Report) {
    for access in &survey.accesses {
        let Some(Place { base, offset: Some(offset) }) = access.known.place() else { continue };
        let Some(claimed @ 2..) = survey.alignment_of(access) else { continue };
        let Some((object, is_exact)) = object_alignment(survey, base) else { continue };
        let is_off_step = offset.unsigned_abs() % claimed.min(object) != 0;
        if is_off_step || is_exact && claimed > object {
            let name = survey.object_name(base);
            let (reason, help) = match is_off_step {
                true => (format!("is at offset {offset} of {name}"), "lower the access's `align`"),
                false => (
                    format!("{name} is aligned to {object}"),
                    "raise the object's `align`, or lower the access's",
                ),
            };
            let message = format!("this access claims `align {claimed}`, but {reason}");
            report.at(access.pointer.range, message).help(help);
            survey.relate(base, format!("aligned to {object}"), report);
        }
    }
}

/// The least alignment that the object has, and whether nothing promises it more.
fn object_alignment(survey: &Survey, base: Base) -> Option<(u64, bool)> {
    let (written, ty, is_ours) = match base {
        Base::Slot(id) => (survey.body[id].alignment, survey.body[id].written_type(), true),
        _ => {
            let variable = survey.variable(base)?;
            let is_ours = variable.alignment.is_some() && survey.final_variable(base).is_some();
            (variable.alignment, &variable.ty, is_ours)
        }
    };
    if let Some(written @ 1..) = written {
        return Some((written, is_ours));
    }
    // Without `align` an object gets its type's preferred alignment, which can exceed the ABI's.
    let element = std::iter::successors(Some(ty), |ty| match ty {
        Type::Array(array) => Some(&array.element),
        _ => None,
    });
    let (element, abi) = (element.last()?, survey.layout.alignment(ty)?);
    let is_natural = !element.is_aggregate() && survey.layout.size(element) == Some(abi);
    let may_be_raised = !survey.layout.data.is_guessed() && abi < 4 && prefers_words(survey);
    Some((abi, is_ours && is_natural && !may_be_raised))
}

/// ARM, MIPS and a few others prefer more alignment for small integers than they need.
fn prefers_words(survey: &Survey) -> bool {
    let module = survey.context.module;
    match module.data_layout() {
        Some(layout) => layout.split('-').any(|part| part.starts_with("i8:8:") && part != "i8:8:8"),
        None => !module.target().triple.as_ref().is_some_and(|triple| triple.starts_with("x86")),
    }
}
