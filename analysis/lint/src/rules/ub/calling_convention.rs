use analyses::constants::ConstantAnalysis;
use document::wording::quote;
use document::{Edit, Report};
use ir::{CallingConvention, Instruction};
use syntax::{SyntaxKind, TextRange};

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
    let tree = std::cell::LazyCell::new(|| analysis.context.item.parse());
    for (count, (site, key, callee)) in analysis
        .calls
        .iter()
        .filter(|site| !site.is_intrinsic())
        .filter_map(|site| site.callee.map(|(key, callee)| (site, key, callee)))
        .filter(|(site, _, callee)| site.call.convention != callee.convention)
        .enumerate()
    {
        let (used, wanted) = (quote(site.call.convention), quote(callee.convention));
        let (subject, name) = (analysis.subject(site.instruction), analysis.quote(site.target));
        // A declaration may be what is wrong, and the optimizer leaves such a call alone.
        let declared = if callee.body.is_some() { "" } else { "declared " };
        let conventions = [site.call.convention, callee.convention];
        let caveat = match conventions.iter().all(|convention| C_CONVENTIONS.contains(convention)) {
            true => "; that works only on a target where the two agree",
            false => "",
        };
        let message =
            format!("{subject} calls {name} as {used}, but it is {declared}{wanted}{caveat}");
        let diagnostic = report.at(site.target.range, message);
        if count < MOST_FIXES
            && let Some(edit) = rewrite(&tree, site.instruction, callee.convention)
        {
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

/// Finding a call's tokens takes a walk through its function.
const MOST_FIXES: usize = 256;

/// Many conventions forbid a call, or a `musttail` one, so only the everyday ones are written.
fn rewrite(
    tree: &syntax::flat::Tree,
    call: &Instruction,
    convention: CallingConvention,
) -> Option<Edit> {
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
    let path = tree.path(call.opcode_range.end());
    let node = path.into_iter().rfind(|node| node.kind() == SyntaxKind::Instruction)?;
    let before =
        node.children().filter(|c| matches!(c.kind(), SyntaxKind::Opcode | SyntaxKind::Flag));
    let start = before.last()?.range().end();
    let end = node.child(SyntaxKind::CallingConvention).map_or(start, |old| old.range().end());
    let written =
        if convention == CallingConvention::C { String::new() } else { format!(" {convention}") };
    Some(Edit::replace(TextRange::new(start, end), written))
}
