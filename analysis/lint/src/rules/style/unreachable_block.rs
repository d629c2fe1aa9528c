use document::wording::quote;
use document::{Context, Report};
use ir::{Body, Function};

use super::removal;
use crate::rules::{Check, rule};

rule! {
    /// Finds blocks that no path from the function's entry reaches.
    ///
    /// Neighbours in the text are reported together. The fix also takes them out of each `phi`.
    ///
    /// ```llvm,bad
    /// define void @run() {
    /// entry:
    ///   ret void
    /// done:
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @run() {
    /// entry:
    ///   br label %done
    /// done:
    ///   ret void
    /// }
    /// ```
    "unreachable-block", Style, Hint [Unnecessary], Check::Function(check)
}

fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    for dead in removal::dead_code(context, body).into_iter().filter(|dead| !dead.is_stray) {
        let (first, last) = (&body[dead.blocks[0]], &body[dead.blocks[dead.blocks.len() - 1]]);
        let name = quote(first.name.spelling(context.source()));
        let message = match dead.blocks.len() {
            1 => format!("nothing reaches block {name}"),
            count => format!("nothing reaches these {count} blocks, from {name} on"),
        };
        let diagnostic = report.at(first.range.cover(last.range), message);
        if let Some(edits) = dead.removal {
            diagnostic.safe_fix("Remove the unreachable code", edits);
        }
    }
}
