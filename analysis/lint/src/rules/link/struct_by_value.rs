use document::wording::quote;

use super::prototypes::{self, Mismatch};
use crate::program::{LinkReport, Program};
use crate::rules::{Check, rule};

rule! {
    /// Finds a struct that is passed or returned otherwise than its definition's compiler lowered it.
    ///
    /// LLVM passes a struct as its fields, one by one. C's ABI is the front end's job: clang packs a small struct
    /// into integers or vectors, passes a large one `byval` or by address, and returns a large one through `sret`.
    /// The rules differ by target, so the help gives the type that the definition has. rustc has other types for
    /// the same registers, and those are fine.
    ///
    /// ```llvm,bad
    /// ;--- main.ll
    /// declare i64 @first({ i64, i64, i64 })
    ///
    /// ;--- runtime.ll
    /// define i64 @first(ptr byval({ i64, i64, i64 }) %triple) {
    ///   %first = load i64, ptr %triple
    ///   ret i64 %first
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// ;--- main.ll
    /// declare i64 @first(ptr byval({ i64, i64, i64 }))
    ///
    /// ;--- runtime.ll
    /// define i64 @first(ptr byval({ i64, i64, i64 }) %triple) {
    ///   %first = load i64, ptr %triple
    ///   ret i64 %first
    /// }
    /// ```
    "struct-by-value", Link, Warning, Check::Link(check)
}

fn check(program: &Program, report: &mut LinkReport) {
    let mismatches = prototypes::mismatches(program).into_iter();
    for Mismatch { declared, defined, place, ours, theirs, .. } in
        mismatches.filter(|it| it.difference.is_of_struct)
    {
        let triple = defined.member.summary.triple.as_ref();
        let target = triple.map(|it| format!(" for {}", quote(&it.value))).unwrap_or_default();
        let message = format!(
            "{} passes a struct as in {} here, but {} lowers that to {}{target}",
            quote(&declared.symbol.name),
            quote(ours.text()),
            defined.member.name(),
            quote(theirs.text()),
        );
        let has = |name| theirs.prototype.parameters.iter().any(|it| it.attribute(name).is_some());
        let help = match () {
            () if has("sret") => "pass the address of an `alloca` for the result first, as `sret`",
            () if has("byval") => "store the struct in an `alloca`, and pass its address `byval`",
            () => {
                "store the struct in an `alloca`, and pass what the definition's types load from there"
            }
        };
        report.at(declared.index, place, message).help(help).elsewhere =
            defined.elsewhere("the definition");
    }
}
