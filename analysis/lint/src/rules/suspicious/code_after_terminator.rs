use document::{Context, Report};
use ir::{Body, Function};

use crate::rules::style::removal;
use crate::rules::{Check, rule};

rule! {
    /// Finds instructions that follow a `ret`, a `br` or another terminator with no label between.
    ///
    /// They start a block that nothing can branch to, so they never run. After `unreachable` that is
    /// no surprise, and they are only an `unreachable-block`.
    ///
    /// ```llvm,bad
    /// define void @clear(ptr %to) {
    ///   ret void
    ///   store i32 0, ptr %to
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @clear(ptr %to) {
    ///   store i32 0, ptr %to
    ///   ret void
    /// }
    /// ```
    "code-after-terminator", Suspicious, Warning, Check::Function(check)
}

fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    if !body.blocks.iter().skip(1).any(|block| block.name.is_implicit()) {
        return;
    }
    for dead in removal::dead_code(context, body).into_iter().filter(|dead| dead.is_stray) {
        let Some(first) = body[dead.blocks[0]].instructions().next() else { continue };
        let diagnostic =
            report.at(body[first].range, "this follows a terminator, so it never runs");
        diagnostic.help("move it above the terminator, or give it a label and branch there");
        if let Some(edits) = dead.removal {
            diagnostic.unsafe_fix("Remove it, assuming that it is not meant to run", edits);
        }
    }
}
