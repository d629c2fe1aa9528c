use analyses::constants::{Base, CallSite, ConstantAnalysis};
use document::Report;
use rustc_hash::FxHashMap;

use crate::rules::{Check, rule};

rule! {
    /// Finds one pointer passed both to a `noalias` parameter and to another.
    ///
    /// If the callee uses both and writes through either, the behaviour is undefined. Two `readonly` parameters are
    /// fine, and so is a `memcpy` onto itself.
    ///
    /// ```llvm,bad
    /// declare void @add(ptr noalias, ptr)
    ///
    /// define void @run(ptr %to, ptr %from) {
    ///   call void @add(ptr %to, ptr %to)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @add(ptr noalias, ptr)
    ///
    /// define void @run(ptr %to, ptr %from) {
    ///   call void @add(ptr %to, ptr %from)
    ///   ret void
    /// }
    /// ```
    "noalias-argument", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in analysis.calls.iter().filter(|site| !site.is_memory_routine("memcpy")) {
        let arguments = site.instruction.arguments();
        let pointers = || (0..arguments.len()).filter(|&index| arguments[index].ty.is_pointer());
        if pointers().nth(1).is_none() || !pointers().any(|index| site.has(index, "noalias")) {
            continue;
        }
        let mut seen = FxHashMap::default();
        for index in pointers().filter(|&index| is_accessed(site, index)) {
            let place = analysis.locate(&arguments[index]);
            let Some(place) = place.filter(|&(base, _)| may_hold_data(analysis, base)) else {
                continue;
            };
            let earlier = *seen.entry(place).or_insert(index);
            let (either, both) = (
                |word| site.has(earlier, word) || site.has(index, word),
                |word| site.has(earlier, word) && site.has(index, word),
            );
            if earlier != index && either("noalias") && !both("readonly") {
                report
                    .at(
                        arguments[index].range,
                        "this pointer is passed twice, once as `noalias`, which is undefined if \
                         the callee uses both and writes through either",
                    )
                    .related(arguments[earlier].range, "the same address");
            }
        }
    }
}

fn is_accessed(site: &CallSite, index: usize) -> bool {
    !site.has(index, "byval") && !site.has(index, "readnone")
}

/// Rust passes made-up addresses and empty slots for values of no size.
fn may_hold_data(analysis: &ConstantAnalysis, base: Base) -> bool {
    !matches!(base, Base::Null | Base::Absolute) && analysis.object_size(base) != Some(0)
}
