use analyses::constants::ConstantAnalysis;
use document::wording::quote;
use document::{Edit, Report};
use ir::Flag;

use super::call_signature::DEPENDS_ON_TARGET;
use crate::rules::{Check, rule};

rule! {
    /// Finds a call to a variadic function that does not spell out the function's type.
    ///
    /// Every argument is then passed as a fixed one. That often seems to work on x86-64, and passes
    /// garbage on arm64 macOS, where variadic arguments go on the stack.
    ///
    /// ```llvm,bad
    /// declare void @log_all(i32, ...)
    ///
    /// define void @run() {
    ///   call void @log_all(i32 1, double 2.0)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @log_all(i32, ...)
    ///
    /// define void @run() {
    ///   call void (i32, ...) @log_all(i32 1, double 2.0)
    ///   ret void
    /// }
    /// ```
    "variadic-call", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in analysis.calls.iter().filter(|site| !site.is_intrinsic()) {
        let Some((key, callee)) = site.callee else { continue };
        let (wanted, used) = (&callee.signature, &site.call.signature);
        // `(...)` alone is a C function without a prototype, which need not be variadic at all.
        if !wanted.is_variadic || wanted.parameters.is_empty() || wanted == used {
            continue;
        }
        let passed = site.instruction.arguments().iter().map(|argument| &argument.ty);
        // Any other difference is a matter for `call-signature`.
        let fits = passed.take(wanted.parameters.len()).eq(&wanted.parameters)
            && used.result == wanted.result;
        let Some(written) = site.instruction.written.as_ref() else { continue };
        if !fits || site.name.starts_with("objc_msgSend") {
            continue;
        }
        let message = format!(
            "{} is variadic, but this call does not use its type, {DEPENDS_ON_TARGET}",
            analysis.quote(site.target)
        );
        let diagnostic = report.at(written.range.cover(site.target.range), message);
        diagnostic.help(format!("write {} before the callee", quote(wanted)));
        // The verifier allows `sret` on fixed arguments alone.
        let mut variadic = wanted.parameters.len()..site.instruction.arguments().len();
        if !site.instruction.flags.contains(Flag::MustTail)
            && !analysis.context.item.is_old()
            && !variadic.any(|index| site.has(index, "sret"))
        {
            let edit = Edit::replace(written.range, wanted.to_string());
            diagnostic.unsafe_fix(
                "Write the callee's type, assuming that its declaration is right",
                [edit],
            );
        }
        report.relate_definition(key, "the callee");
    }
}
