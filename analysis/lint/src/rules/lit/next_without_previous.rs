use document::lit::{Kind, Script};
use document::wording::quote;
use document::{Document, Edit, Report};
use rustc_hash::FxHashSet;

use crate::rules::{Check, rule};

rule! {
    /// Finds a `-NEXT`, `-SAME` or `-EMPTY` check with no match before it to go on from.
    ///
    /// FileCheck refuses to run. A `-DAG` or `-NOT` check is no such match, and neither is a check
    /// with a prefix that the same RUN line does not enable.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK-NEXT: @limit
    /// @limit = constant i32 8
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK: @limit
    /// @limit = constant i32 8
    /// ```
    "next-without-previous", Lit, Warning, Check::Document(check)
}

fn check(_: &Document, script: &Script, report: &mut Report) {
    let mut reported = FxHashSet::default();
    for run in script.invocations.iter().filter(|run| !script.is_open && !run.is_negated) {
        let first = script.read_by(run).find(|check| !matches!(check.kind, Kind::Dag | Kind::Not));
        let Some(first) = first.filter(|c| matches!(c.kind, Kind::Next | Kind::Same | Kind::Empty))
        else {
            continue;
        };
        if !reported.insert(first.line) {
            continue;
        }
        let word = script.range(first.word);
        let diagnostic = report
            .at(word, format!("{} has no match before it, so FileCheck fails", quote(first.word)))
            .related(script.range(run.program), "this run reads no earlier match");
        if first.kind != Kind::Empty {
            let title = format!("Use {}, assuming that any line may match", quote(first.prefix));
            diagnostic.unsafe_fix(title, [Edit::replace(word, first.prefix)]);
        }
    }
}
