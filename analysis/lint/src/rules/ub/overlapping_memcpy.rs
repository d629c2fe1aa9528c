use analyses::constants::ConstantAnalysis;
use document::Report;

use crate::rules::{Check, rule};

rule! {
    /// Finds a `memcpy` whose two ranges overlap without being equal.
    ///
    /// Only `memmove` copies such ranges.
    ///
    /// ```llvm,bad
    /// define void @shift(ptr %text) {
    ///   %second = getelementptr i8, ptr %text, i64 1
    ///   call void @llvm.memcpy.p0.p0.i64(ptr %text, ptr %second, i64 8, i1 false)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @shift(ptr %text) {
    ///   %second = getelementptr i8, ptr %text, i64 1
    ///   call void @llvm.memmove.p0.p0.i64(ptr %text, ptr %second, i64 8, i1 false)
    ///   ret void
    /// }
    /// ```
    "overlapping-memcpy", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in analysis.calls.iter().filter(|site| site.is_memory_routine("memcpy")) {
        if let [to, from, length, ..] = site.instruction.arguments()
            && let Some(length) = analysis.unsigned(length)
            && let Some(((base, to), (other, from))) =
                analysis.locate(to).zip(analysis.locate(from))
            && base == other
            && (1..length).contains(&to.abs_diff(from))
        {
            let (subject, distance) = (analysis.subject(site.instruction), to.abs_diff(from));
            let message = format!(
                "{subject} copies {length} bytes between addresses that are {distance} apart{}",
                analysis.layout_caveat()
            );
            report
                .at(site.call.arguments_range, message)
                .help("use `memmove`, whose ranges may overlap");
        }
    }
}
