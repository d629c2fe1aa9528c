use document::wording::quote;
use document::{Context, Report};
use ir::{Body, Function, Operand, Signature, Type};
use itertools::Itertools;
use protocol::intrinsics::{FindIntrinsic, IntrinsicStatus};
use protocol::request::{Failure, Llvm};
use syntax::Release;
use syntax::literal::{self, Spelling};

use crate::rules::{Check, rule};

rule! {
    /// Finds a call to an `llvm.*` function that LLVM 22 does not know.
    ///
    /// LLVM takes it for an ordinary external function, and the program then fails to link. Old names that
    /// LLVM upgrades while parsing are known. Each function's first call to a name is reported.
    ///
    /// ```llvm,bad
    /// declare i32 @llvm.ctpopp.i32(i32)
    ///
    /// define i32 @ones(i32 %n) {
    ///   %ones = call i32 @llvm.ctpopp.i32(i32 %n)
    ///   ret i32 %ones
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare i32 @llvm.ctpop.i32(i32)
    ///
    /// define i32 @ones(i32 %n) {
    ///   %ones = call i32 @llvm.ctpop.i32(i32 %n)
    ///   ret i32 %ones
    /// }
    /// ```
    "unknown-intrinsic", Suspicious, Warning, Check::Llvm { wanted, check }
}

/// Compilers use these everywhere, with any types after the name. They spare most functions a request.
const EVERYDAY: &str = "abs bitreverse bswap ceil copysign ctlz ctpop cttz expect fabs floor fma \
    fmuladd fshl fshr is.constant lifetime.end lifetime.start memcpy memmove memset objectsize \
    prefetch sadd.with.overflow scmp smax smin smul.with.overflow sqrt ssub.with.overflow \
    threadlocal.address uadd.sat uadd.with.overflow ucmp umax umin umul.with.overflow usub.sat \
    usub.with.overflow";
const EVERYDAY_EXACT: [&str; 6] =
    ["assume", "trap", "dbg.declare", "dbg.value", "dbg.label", "experimental.noalias.scope.decl"];

fn wanted(context: &Context, _: &Function, body: &Body) -> bool {
    // Only the linked LLVM's table of intrinsics is at hand.
    context.module.release().number <= Release::LINKED && doubtful(context, body).next().is_some()
}

fn doubtful<'a>(context: &Context<'a>, body: &'a Body) -> impl Iterator<Item = &'a Operand> {
    let is_everyday = |name: &str| {
        let overloads =
            |family| name.strip_prefix(family).is_some_and(|types: &str| types.starts_with('.'));
        EVERYDAY_EXACT.contains(&name) || EVERYDAY.split(' ').any(overloads)
    };
    let callees = body.instructions.iter().filter_map(|instruction| instruction.callee());
    callees.filter(move |callee| {
        let name = context.text(callee.range).trim_start_matches(['@', '"']);
        callee.global().is_some()
            && name.strip_prefix("llvm.").is_some_and(|name| !is_everyday(name))
    })
}

fn check(
    context: &Context,
    _: &Function,
    body: &Body,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    for callee in doubtful(context, body).unique_by(|callee| callee.global()) {
        // Without a declaration, an unknown name is an error.
        let Some(declared) = context.global(callee).and_then(|item| item.function()) else {
            continue;
        };
        let token = context.text(callee.range);
        let IntrinsicStatus::Unknown(meant) = standing(context, callee, &declared.signature, llvm)?
        else {
            continue;
        };
        report
            .at(callee.range, format!("LLVM 22 has no intrinsic {}", quote(token)))
            .label("an ordinary call, which will not link")
            .help(match meant {
                Some(meant) => format!("did you mean {}?", quote(format!("@{meant}"))),
                None => "it may be another release's or a fork's".into(),
            });
        callee.global().into_iter().for_each(|key| report.relate_definition(key, "declared here"));
    }
    Ok(())
}

/// What LLVM makes of the intrinsic that `callee` names.
pub(super) fn standing(
    context: &Context,
    callee: &Operand,
    signature: &Signature,
    llvm: &dyn Llvm,
) -> Result<IntrinsicStatus, Failure> {
    let token = context.text(callee.range);
    let Spelling::Text(name) = literal::name(token) else {
        return Ok(IntrinsicStatus::Unknown(None));
    };
    let name = String::from_utf8_lossy(&name).into();
    match llvm.send(&FindIntrinsic { name, declaration: declaration(token, signature) }) {
        // LLVM crashes while it upgrades an old intrinsic of the wrong type, as `llvm-crash` reports.
        Err(Failure::Crash(_)) => Ok(IntrinsicStatus::Upgraded),
        response => response,
    }
}

/// A named struct has no body in a module of one line, so an empty struct stands in for it.
fn declaration(name: &str, signature: &Signature) -> String {
    let spelt = |ty: &Type| if matches!(ty, Type::Named(_)) { "{}".into() } else { ty.to_string() };
    let rest = signature.is_variadic.then(|| "...".into());
    let parameters = signature.parameters.iter().map(spelt).chain(rest).join(", ");
    format!("declare {} {name}({parameters})", spelt(&signature.result))
}
