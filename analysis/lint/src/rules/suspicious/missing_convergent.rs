use analyses::constants::ConstantAnalysis;
use analyses::operations::is_kernel;
use document::Report;
use itertools::Itertools;

use crate::rules::{Check, rule};

rule! {
    /// Finds a GPU's barrier that is not marked `convergent`, or a function that calls one and is not.
    ///
    /// All threads must reach the same barrier. Without the attribute, a pass may copy the call into both arms of a branch, and the
    /// kernel then hangs. LLVM's own intrinsics have it already, and a kernel needs none.
    ///
    /// ```llvm,bad
    /// declare spir_func void @_Z7barrierj(i32)
    ///
    /// define spir_kernel void @wait() {
    ///   call spir_func void @_Z7barrierj(i32 1)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare spir_func void @_Z7barrierj(i32) convergent
    ///
    /// define spir_kernel void @wait() {
    ///   call spir_func void @_Z7barrierj(i32 1)
    ///   ret void
    /// }
    /// ```
    "missing-convergent", Suspicious, Warning, Check::Constants(check)
}

/// The starts of the names of the barriers of OpenCL, SPIR-V and CUDA.
const BARRIERS: [&str; 5] = [
    "_Z7barrierj",
    "_Z18work_group_barrierj",
    "_Z17sub_group_barrierj",
    "_Z22__spirv_ControlBarrier",
    "__syncthreads",
];
const INTRINSICS: [&str; 3] = ["llvm.nvvm.barrier", "llvm.nvvm.bar.", "llvm.amdgcn.s.barrier"];
/// The second is what SPIR had for it.
const MARKS: [&str; 2] = ["convergent", "noduplicate"];

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let starts = |name: &str, starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let barriers = analysis.calls.iter().filter(|site| {
        site.library_name().is_some_and(|name| starts(name, &BARRIERS))
            || starts(site.name, &INTRINSICS)
    });
    for (index, site) in barriers.unique_by(|site| site.name).enumerate() {
        let (name, own) = (analysis.quote(site.target), &analysis.function.attributes);
        if !site.is_intrinsic()
            && MARKS.iter().all(|mark| analysis.call_attribute(site, mark).is_none())
        {
            let message = format!(
                "the barrier {name} is not `convergent`, so passes may copy it into branches"
            );
            report.at(site.target.range, message).help("add `convergent` to its declaration");
            site.callee.inspect(|&(key, _)| report.relate_definition(key, "the declaration"));
        } else if index == 0
            && MARKS
                .iter()
                .chain(&["alwaysinline"])
                .all(|mark| analysis.attribute(own, mark).is_none())
            && !analysis.context.is_unused()
            && !is_kernel(analysis.context)
        {
            let message =
                format!("this function calls the barrier {name}, but is not `convergent` itself");
            report
                .at(site.target.range, message)
                .help("add `convergent` to the function, and to its callers");
        }
    }
}
