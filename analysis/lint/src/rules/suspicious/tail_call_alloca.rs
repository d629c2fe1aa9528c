use analyses::constants::{Base, ConstantAnalysis};
use document::edit::deletion;
use document::{Edit, Item, Report};
use ir::{Flag, Instruction};
use syntax::ast;

use crate::rules::{Check, rule};

rule! {
    /// Finds a `tail` call that is given a pointer into one of the caller's `alloca`s or `byval` parameters.
    ///
    /// `tail` promises that the callee does not touch them, so stores before the call may be dropped.
    /// To pass it `byval` makes a copy, and is fine.
    ///
    /// ```llvm,bad
    /// declare void @fill(ptr)
    ///
    /// define void @run() {
    ///   %slot = alloca i32
    ///   tail call void @fill(ptr %slot)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @fill(ptr)
    ///
    /// define void @run() {
    ///   %slot = alloca i32
    ///   call void @fill(ptr %slot)
    ///   ret void
    /// }
    /// ```
    "tail-call-alloca", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in &analysis.calls {
        let has = |flag| site.instruction.flags.contains(flag);
        if !has(Flag::Tail) && !has(Flag::MustTail) || site.name.starts_with("llvm.lifetime.") {
            continue;
        }
        let mut arguments = site.instruction.arguments().iter().enumerate();
        let found =
            arguments.find_map(|(index, argument)| match analysis.known(argument).base()? {
                base if argument.ty.is_pointer() && is_in_frame(analysis, base) => {
                    (!site.has(index, "byval") && !site.has(index, "readnone"))
                        .then_some((argument, base))
                }
                _ => None,
            });
        let Some((argument, base)) = found else { continue };
        let message = format!(
            "a `tail` call may not use {}, which is on the caller's stack",
            analysis.object_name(base)
        );
        let diagnostic = report.at(argument.range, message);
        if let Some(edit) = remove_tail(&analysis.context.item, site.instruction) {
            diagnostic.safe_fix("Remove `tail`", [edit]);
        }
    }
}

fn is_in_frame(analysis: &ConstantAnalysis, base: Base) -> bool {
    match base {
        Base::Parameter(index) => {
            analysis.function.parameters[index].attributes.iter().any(|it| it.is("byval"))
        }
        _ => matches!(base, Base::Slot(_)),
    }
}

fn remove_tail(item: &Item, call: &Instruction) -> Option<Edit> {
    let tail = item.node_at::<ast::Operation>(call.range)?.flag_tokens(Flag::Tail).next()?;
    Some(deletion::token(item, tail.text_range()))
}
