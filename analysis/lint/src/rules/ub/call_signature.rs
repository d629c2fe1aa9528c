use analyses::constants::{CallSite, ConstantAnalysis};
use document::wording::{counted, quote};
use document::{Context, Report};
use ir::{Flag, Signature, Type};
use syntax::TextRange;

use crate::rules::{Check, rule};

rule! {
    /// Finds a call whose arguments or result do not fit the callee's type.
    ///
    /// With opaque pointers LLVM accepts any call to any function. What a mismatched call does depends on
    /// the target: it may work on one, and be undefined or trap on another. A function declared with `(...)`
    /// alone, as C declares one without a prototype, takes any arguments.
    ///
    /// ```llvm,bad
    /// declare void @take(i32)
    ///
    /// define void @give() {
    ///   call void @take(i64 1)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @take(i32)
    ///
    /// define void @give() {
    ///   call void @take(i32 1)
    ///   ret void
    /// }
    /// ```
    "call-signature", Ub, Warning, Check::Constants(check)
}

/// The end of a message about a call that does not match its callee.
pub(super) const DEPENDS_ON_TARGET: &str = "so what happens depends on the target";

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in &analysis.calls {
        let Some((key, callee)) = site.callee else { continue };
        if site.call.signature == callee.signature || is_exempt(site) {
            continue;
        }
        if let Some((range, message)) =
            mismatch(analysis.context, site, &callee.signature, &analysis.quote(site.target))
        {
            report.at(range, format!("{message}, {DEPENDS_ON_TARGET}"));
            report.relate_definition(key, format!("its type is {}", quote(&callee.signature)));
        }
    }
}

/// Structs with the same fields are passed alike, whatever they are called.
fn differ(context: &Context, one: &Type, other: &Type) -> bool {
    /// Named structs can be cyclic, so the comparison gives up after so many fields.
    const MOST_FIELDS: usize = 256;
    let mut pending = vec![(one, other)];
    for _ in 0..MOST_FIELDS {
        let Some((one, other)) = pending.pop() else { break };
        if !one.conflicts_with(other) {
            continue;
        }
        match context.fields(one).zip(context.fields(other)) {
            Some((one, other))
                if one.is_packed == other.is_packed && one.types.len() == other.types.len() =>
            {
                pending.extend(one.types.iter().zip(&other.types).take(MOST_FIELDS));
            }
            _ => return true,
        }
    }
    false
}

fn is_exempt(site: &CallSite) -> bool {
    // A thunk passes on arguments that it does not name.
    let forwards =
        site.instruction.flags.contains(Flag::MustTail) && site.call.signature.is_variadic;
    // Objective-C's dispatchers are called with the type of the method.
    site.is_intrinsic() || forwards || site.name.starts_with("objc_msgSend")
}

fn mismatch(
    context: &Context,
    site: &CallSite,
    wanted: &Signature,
    name: &str,
) -> Option<(TextRange, String)> {
    let (arguments, count) = (site.instruction.arguments(), wanted.parameters.len());
    if arguments.len() < count || arguments.len() > count && !wanted.is_variadic {
        let least = if wanted.is_variadic { "at least " } else { "" };
        let (wanted, given) = (counted(count, "argument"), arguments.len());
        let message = format!("{name} takes {least}{wanted}, but gets {given}");
        return Some((site.call.arguments_range, message));
    }
    let mut pairs = arguments.iter().zip(&wanted.parameters);
    if let Some((argument, ty)) = pairs.find(|(argument, ty)| differ(context, &argument.ty, ty)) {
        let message = format!("{name} takes {} here, but gets {}", quote(ty), quote(&argument.ty));
        return Some((argument.full_range(), message));
    }
    let result = &site.call.signature.result;
    let range = site.instruction.written.as_ref()?.range;
    differ(context, result, &wanted.result).then(|| {
        (
            range,
            format!(
                "{name} returns {}, but this call expects {}",
                quote(&wanted.result),
                quote(result)
            ),
        )
    })
}
