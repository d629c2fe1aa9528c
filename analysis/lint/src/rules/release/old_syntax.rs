use document::{Context, Report};

use crate::rules::{Check, rule};

rule! {
    /// Finds IR that LLVM 3.4 or a later release read, and that LLVM 22 does not.
    ///
    /// Where [the release](releases.md) is set, it is that release which counts, and not 22.
    ///
    /// All uses of one form share a message and a fix. Everything else in irlens reads the old text
    /// as it stands, and `irlens upgrade` rewrites all of it at once.
    ///
    /// ```llvm,bad
    /// define i32 @read(i32* %address) {
    ///   %value = load i32* %address
    ///   ret i32 %value
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @read(ptr %address) {
    ///   %value = load i32, ptr %address
    ///   ret i32 %value
    /// }
    /// ```
    "old-syntax", Verify, Error [OldSyntax, ModuleWide], Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    let release = context.module.release().judge();
    for change in upgrade::changes(context, release) {
        let diagnostic = report.repeated(change.range, change.message);
        match change.assumption {
            _ if change.edits.is_empty() => diagnostic,
            Some(assumption) => {
                diagnostic.unsafe_fix(format!("Upgrade it: {assumption}"), change.edits)
            }
            None => diagnostic
                .safe_fix(format!("Write it as {release} does"), change.edits)
                .help("`irlens upgrade` brings the whole file up to date"),
        };
    }
}
