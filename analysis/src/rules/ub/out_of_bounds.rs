use crate::Report;
use crate::rules::{Check, rule};
use crate::spelling::counted;
use crate::survey::{Place, Survey};

rule! {
    /// Finds an access at a constant offset that does not lie within its object.
    ///
    /// The object is an `alloca`, a global that no other module can replace, a `byval` argument, or what
    /// `malloc`, `calloc`, `operator new` or an `allocsize` function returns for a constant size.
    ///
    /// ```llvm,bad
    /// define void @fill() {
    ///   %row = alloca [4 x i32]
    ///   %last = getelementptr [4 x i32], ptr %row, i64 0, i64 4
    ///   store i32 0, ptr %last
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @fill() {
    ///   %row = alloca [4 x i32]
    ///   %last = getelementptr [4 x i32], ptr %row, i64 0, i64 3
    ///   store i32 0, ptr %last
    ///   ret void
    /// }
    /// ```
    "out-of-bounds", Ub, Warning, Check::Survey(check)
}

fn check(survey: &Survey, report: &mut Report) {
    for access in &survey.accesses {
        if let Some(Place { base, offset: Some(offset) }) = access.known.place()
            && let Some(room) = survey.object_size(base)
            && let Some(size) = survey.size_of(access)
            && u64::try_from(offset).map_or(true, |offset| offset.saturating_add(size) > room)
        {
            let (verb, name) = (access.action.verb(), survey.object_name(base));
            let message = format!(
                "this {verb} {} at offset {offset} of {name}, which has {}",
                counted(size, "byte"),
                counted(room, "byte")
            );
            report.at(access.pointer.range, message);
            survey.relate(base, counted(room, "byte"), report);
        }
    }
}
