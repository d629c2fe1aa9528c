use analyses::constants::ConstantAnalysis;
use document::wording::quote;
use document::{Edit, Item, Report};
use ir::{CallingConvention, Instruction};
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind, TextRange};

use crate::rules::{Check, rule};

rule! {
    /// Finds a call whose calling convention is not the callee's.
    ///
    /// A call does not inherit the convention, and the optimizer turns a mismatch into `unreachable`.
    ///
    /// ```llvm,bad
    /// declare fastcc void @step()
    ///
    /// define void @run() {
    ///   call void @step()
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare fastcc void @step()
    ///
    /// define void @run() {
    ///   call fastcc void @step()
    ///   ret void
    /// }
    /// ```
    "calling-convention", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for (site, key, callee) in analysis
        .calls
        .iter()
        .filter(|site| !site.is_intrinsic())
        .filter_map(|site| site.callee.map(|(key, callee)| (site, key, callee)))
        .filter(|(site, _, callee)| site.call.convention != callee.convention)
    {
        let (used, wanted) = (quote(site.call.convention), quote(callee.convention));
        let (subject, name) = (analysis.subject(site.instruction), analysis.quote(site.target));
        // A declaration may be what is wrong, and the optimizer leaves such a call alone.
        let declared = if callee.body.is_some() { "" } else { "declared " };
        let conventions = [site.call.convention, callee.convention];
        let caveat = if conventions.iter().all(|convention| C_CONVENTIONS.contains(convention)) {
            "; that works only on a target where the two agree"
        } else {
            ""
        };
        let message =
            format!("{subject} calls {name} as {used}, but it is {declared}{wanted}{caveat}");
        let diagnostic = report.at(site.target.range, message);
        if let Some(edit) = rewrite(&analysis.context.item, site.instruction, callee.convention) {
            diagnostic.unsafe_fix(
                format!("Call it as {wanted}, assuming that the callee is right"),
                [edit],
            );
        }
        report.relate_definition(key, "the callee");
    }
}

/// The conventions that are `ccc` on some target.
const C_CONVENTIONS: [CallingConvention; 6] = [
    CallingConvention::C,
    CallingConvention::ARM_APCS,
    CallingConvention::ARM_AAPCS,
    CallingConvention::ARM_AAPCS_VFP,
    CallingConvention::X86_64_SYSV,
    CallingConvention::WIN64,
];

/// Many conventions forbid a call, or a `musttail` one, so only the everyday ones are written.
fn rewrite(item: &Item, call: &Instruction, convention: CallingConvention) -> Option<Edit> {
    let is_everyday = matches!(
        convention,
        CallingConvention::C
            | CallingConvention::FAST
            | CallingConvention::COLD
            | CallingConvention::SPIR_FUNC
    );
    if !is_everyday || call.flags.contains(ir::Flag::MustTail) || call.call()?.signature.is_variadic
    {
        return None;
    }
    let node = item.node_at::<ast::Operation>(call.range)?;
    let words = node.syntax().tokens(SyntaxKind::Flag).chain(node.opcode_token());
    let start = words.map(|word| word.text_range().end()).max()?;
    let old = node.syntax().child(SyntaxKind::CallingConvention);
    let end = old.map_or(start, |old| old.text_range().end());
    let written =
        if convention == CallingConvention::C { String::new() } else { format!(" {convention}") };
    Some(Edit::replace(TextRange::new(start, end), written))
}
