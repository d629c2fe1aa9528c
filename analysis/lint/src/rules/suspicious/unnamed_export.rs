use document::{Context, Report};

use crate::rules::{Check, rule};

rule! {
    /// Finds a function or a variable that other modules can see, but that has a number for a name.
    ///
    /// It gets a made-up symbol, which nothing can link to and which clashes with another module's.
    ///
    /// ```llvm,bad
    /// define void @0() {
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define internal void @0() {
    ///   ret void
    /// }
    /// ```
    "unnamed-export", Suspicious, Warning, Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    if let Some(symbol) = context.item.entity.symbol()
        && !symbol.linkage.is_local()
        && let Some(definition) = context.item.definition
        && definition.key.number().is_some()
    {
        report
            .at(definition.range, "this has no name, so no other module can link to it")
            .help("give it a name, or make it `private`");
    }
}
