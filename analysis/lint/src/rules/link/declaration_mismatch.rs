use analyses::summary::Content;
use document::Severity;
use document::wording::quote;

use super::prototypes::{self, Mismatch};
use crate::program::{LinkReport, Program};
use crate::rules::{Check, rule};

rule! {
    /// Finds a function that is declared or called otherwise than another module defines it.
    ///
    /// The two must agree in their types, the calling convention, `...`, and the attributes that change how a
    /// value is passed, such as `zeroext` and `sret`. Nor may a declaration promise that a function writes no memory,
    /// or never returns, where it plainly does. A linker checks none of this.
    ///
    /// A declaration with `(...)` alone is C's function without a prototype, so its calls are compared instead. An
    /// extension that only the giving side makes does no harm, and is a hint. A weak definition is compared with the strong one
    /// that replaces it.
    ///
    /// ```llvm,bad
    /// ;--- main.ll
    /// declare i64 @area(i64)
    ///
    /// ;--- area.ll
    /// define double @area(double %side) {
    ///   %area = fmul double %side, %side
    ///   ret double %area
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// ;--- main.ll
    /// declare double @area(double)
    ///
    /// ;--- area.ll
    /// define double @area(double %side) {
    ///   %area = fmul double %side, %side
    ///   ret double %area
    /// }
    /// ```
    "declaration-mismatch", Link, Warning, Check::Link(check)
}

fn check(program: &Program, report: &mut LinkReport) {
    let mismatches = prototypes::mismatches(program).into_iter();
    for Mismatch { declared, defined, place, theirs, difference, .. } in
        mismatches.filter(|it| !it.difference.is_of_struct)
    {
        let ([ours, other], name) = (&difference.clauses, quote(&declared.symbol.name));
        let message = format!("{name} {ours} here, but in {} it {other}", defined.member.name());
        let diagnostic = report.at(declared.index, place, message);
        diagnostic.help(format!("the definition has the type {}", quote(theirs.text())));
        diagnostic.elsewhere = defined.elsewhere("the definition");
        if difference.is_harmless {
            diagnostic.severity = Severity::Hint;
        }
    }
    for (declared, defined) in program.resolved() {
        let (ours, theirs) = match (&declared.symbol.content, &defined.symbol.content) {
            (Content::Function(_), Content::Variable(_)) => ("is a function", "is a variable"),
            (Content::Function(ours), Content::Function(theirs)) => match () {
                () if theirs.writes_global && !ours.writes_global => {
                    ("promises to write no global", "writes one")
                }
                () if theirs.writes_argument && !ours.writes_argument => {
                    ("promises not to write through its arguments", "does")
                }
                () if theirs.returns && !ours.returns => ("is `noreturn`", "always returns"),
                () => continue,
            },
            _ => continue,
        };
        let (name, file) = (quote(&declared.symbol.name), defined.member.name());
        let message = format!("{name} {ours} here, but in {file} it {theirs}");
        report.at(declared.index, &declared.symbol.place, message).elsewhere =
            defined.elsewhere("the definition");
    }
}
