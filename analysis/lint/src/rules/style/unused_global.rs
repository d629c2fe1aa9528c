use document::wording::quote;
use document::{Context, Report};
use ir::Symbol;

use super::removal;
use crate::rules::{Check, rule};

rule! {
    /// Finds a `private` or `internal` function, variable or alias that nothing refers to.
    ///
    /// No other module can see it. One in a comdat or a named section is left alone, since the linker may
    /// find it there.
    ///
    /// ```llvm,bad
    /// @limit = private constant i32 8
    /// ```
    ///
    /// ```llvm,good
    /// @limit = constant i32 8
    /// ```
    "unused-global", Style, Hint [Unnecessary], Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    if let Some(symbol) = context.item.entity.symbol()
        && symbol.linkage.is_local()
        && !context.module.is_snapshot()
        && context.is_unused()
        && !is_placed(symbol)
        && let Some(definition) = context.item.definition
    {
        let name = quote(context.text(definition.range));
        let diagnostic =
            report.at(definition.range, format!("{name} is `{}` and never used", symbol.linkage));
        diagnostic.fix = removal::entity_fix(context);
    }
}

fn is_placed(symbol: &Symbol) -> bool {
    symbol.section.is_some() || symbol.comdat.is_some()
}
