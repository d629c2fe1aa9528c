use syntax::TextRange;

use crate::Report;
use crate::rules::{Check, UnknownRule, rule};

rule! {
    /// Finds suppression comments that name no rule, or that have nothing to suppress.
    ///
    /// Such a comment misleads the reader, and will hide the next real finding on its line.
    ///
    /// ```llvm,bad
    /// @limit = constant i32 8 ; irlens: ignore[dominance]
    /// ```
    ///
    /// ```llvm,good
    /// @limit = constant i32 8
    /// ```
    "unused-suppression", Suspicious, Warning, Check::Elsewhere
}

pub(crate) fn unknown(range: TextRange, unknown: &UnknownRule, report: &mut Report) {
    report.at(range, unknown.to_string());
}

pub(crate) fn unused(range: TextRange, name: &str, report: &mut Report) {
    report
        .at(range, format!("there is no `{name}` finding to suppress here"))
        .help("remove it from the comment");
}
