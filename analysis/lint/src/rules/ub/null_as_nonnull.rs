use analyses::constants::{ConstantAnalysis, Known};
use document::Report;
use ir::{Attribute, Opcode, Operand};

use crate::rules::{Check, rule};

rule! {
    /// Finds null passed or returned where an attribute says `nonnull` or `dereferenceable`.
    ///
    /// The value becomes `poison`, and tests for null on the other side are optimized away.
    ///
    /// ```llvm,bad
    /// declare void @take(ptr nonnull)
    ///
    /// define void @give(ptr %object) {
    ///   call void @take(ptr null)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @take(ptr nonnull)
    ///
    /// define void @give(ptr %object) {
    ///   call void @take(ptr %object)
    ///   ret void
    /// }
    /// ```
    "null-as-nonnull", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let is_null = |operand| analysis.known(operand) == Known::NULL;
    for site in &analysis.calls {
        for (index, argument) in site.instruction.arguments().iter().enumerate() {
            if is_null(argument)
                && let Some(word) = promise(analysis, argument, site.attributes(index))
            {
                let subject = analysis.subject(site.instruction);
                report.at(argument.range, format!("{subject} passes null as a `{word}` argument"));
                if let Some((key, _)) = site.callee {
                    report.relate_definition(key, "the callee");
                }
            }
        }
    }
    let returns =
        analysis.instructions.iter().filter(|instruction| instruction.opcode == Opcode::Ret);
    for ret in returns {
        if let Some(value) = ret.operands.first().filter(|value| is_null(value))
            && let Some(word) = promise(analysis, value, analysis.function.result_attributes.iter())
        {
            let subject = analysis.subject(ret);
            report.at(
                value.range,
                format!("{subject} returns null from a function whose result is `{word}`"),
            );
        }
    }
}

fn promise<'a>(
    analysis: &ConstantAnalysis,
    pointer: &Operand,
    mut attributes: impl Iterator<Item = &'a Attribute>,
) -> Option<&'static str> {
    attributes.find_map(|attribute| match () {
        () if attribute.is("nonnull") => Some("nonnull"),
        () if attribute.is("dereferenceable") && !analysis.is_null_valid(&pointer.ty) => {
            Some("dereferenceable")
        }
        () => None,
    })
}
