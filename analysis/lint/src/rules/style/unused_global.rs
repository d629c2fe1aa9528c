use document::wording::quote;
use document::{Context, Report};
use syntax::SyntaxKind;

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
    if let Some(linkage @ ("private" | "internal")) =
        context.item.entity.symbol().and_then(|s| s.linkage)
        && !context.module.is_snapshot()
        && context.is_unused()
        && !is_placed(context)
        && let Some(definition) = context.item.definition
    {
        let name = quote(context.text(definition.range));
        let diagnostic =
            report.at(definition.range, format!("{name} is `{linkage}` and never used"));
        diagnostic.fix = removal::entity_fix(context);
    }
}

fn is_placed(context: &Context) -> bool {
    let header = context.text(context.item.interface_range());
    let mut words = syntax::tokens(header).filter(|token| token.kind == SyntaxKind::Word);
    words.any(|word| matches!(&header[word.range], "section" | "comdat"))
}
