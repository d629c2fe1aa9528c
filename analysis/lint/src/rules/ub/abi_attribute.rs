use analyses::constants::ConstantAnalysis;
use document::Report;
use document::wording::quote;
use ir::{Argument, Attribute};
use syntax::language::ABI_ATTRIBUTES;

use super::call_signature::DEPENDS_ON_TARGET;
use crate::rules::{Check, rule};

rule! {
    /// Finds an argument that the call and the callee pass in different ways.
    ///
    /// `zeroext`, `signext`, `inreg`, `byval`, `byref`, `inalloca`, `preallocated`, `sret`, `nest` and Swift's
    /// attributes are part of the calling convention, so both sides must have them, with the same type. Nor may a call
    /// claim one for its result that the callee lacks. Otherwise the effect depends on the target.
    ///
    /// ```llvm,bad
    /// declare void @take(ptr byval(i64))
    ///
    /// define void @give(ptr %pair) {
    ///   call void @take(ptr %pair)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @take(ptr byval(i64))
    ///
    /// define void @give(ptr %pair) {
    ///   call void @take(ptr byval(i64) %pair)
    ///   ret void
    /// }
    /// ```
    "abi-attribute", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in analysis.calls.iter().filter(|site| !site.is_intrinsic()) {
        let Some((key, callee)) = site.callee else { continue };
        // Arguments of the wrong type or number are a matter for `call-signature`.
        if callee.signature != site.call.signature {
            continue;
        }
        let lacks = |word: &&str| callee.result_attributes.iter().all(|it| !it.is(word));
        for claim in &site.call.result_attributes {
            if let Some(word) = ABI_ATTRIBUTES.into_iter().filter(lacks).find(|word| claim.is(word))
            {
                let name = analysis.quote(site.target);
                let message =
                    format!("{name} does not return its result as `{word}`, {DEPENDS_ON_TARGET}");
                report.at(claim.range, message).help("use the same attribute on both sides");
                report.relate_definition(key, "the callee");
            }
        }
        for (index, (argument, parameter)) in
            site.call.arguments.iter().zip(&callee.parameters).enumerate()
        {
            if let Some(difference) = difference(&argument.attributes, &parameter.attributes) {
                let message =
                    format!("{} {difference}, {DEPENDS_ON_TARGET}", analysis.quote(site.target));
                report
                    .at(site.argument_range(index), message)
                    .help("use the same attribute on both sides");
                report.relate_definition(key, "the callee");
            }
        }
    }
}

fn difference(passed: &[Attribute], taken: &[Attribute]) -> Option<String> {
    let mut keywords =
        passed.iter().chain(taken).filter_map(|a| ABI_ATTRIBUTES.into_iter().find(|&k| a.is(k)));
    keywords.find_map(|keyword| {
        let [passed, taken] =
            [passed, taken].map(|side| side.iter().find_map(|a| a.keyword(keyword)));
        Some(match (passed, taken) {
            (None, _) => format!("takes this as `{keyword}`, but the call does not say so"),
            (_, None) => format!("does not take this as `{keyword}`"),
            (Some(Argument::Type(passed)), Some(Argument::Type(taken)))
                if passed.conflicts_with(taken) =>
            {
                format!("takes this as `{keyword}` of {}, not of {}", quote(taken), quote(passed))
            }
            _ => return None,
        })
    })
}
