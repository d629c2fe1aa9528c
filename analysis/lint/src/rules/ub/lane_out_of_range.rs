use analyses::constants::ConstantAnalysis;
use document::Report;
use ir::Opcode;

use crate::rules::{Check, rule};

rule! {
    /// Finds an `extractelement` or an `insertelement` of a lane that the vector does not have.
    ///
    /// The result is `poison`.
    ///
    /// ```llvm,bad
    /// define i32 @last(<4 x i32> %lanes) {
    ///   %last = extractelement <4 x i32> %lanes, i32 4
    ///   ret i32 %last
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @last(<4 x i32> %lanes) {
    ///   %last = extractelement <4 x i32> %lanes, i32 3
    ///   ret i32 %last
    /// }
    /// ```
    "lane-out-of-range", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for instruction in &analysis.instructions {
        if matches!(instruction.opcode, Opcode::ExtractElement | Opcode::InsertElement)
            && let [vector, .., index] = &*instruction.operands
            && let Some((count, false)) = vector.ty.lanes()
            && let Some(lane) = analysis.unsigned(index).filter(|&lane| lane >= count)
        {
            report
                .at(
                    index.range,
                    format!("a vector of {count} has no lane {lane}, so this gives poison"),
                )
                .help("lanes count from 0");
        }
    }
}
