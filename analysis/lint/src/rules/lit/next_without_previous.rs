use document::wording::quote;
use document::{Document, Edit, Report};
use rustc_hash::FxHashSet;
use syntax::lit::{DirectiveKind, LitTest};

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

fn check(_: &Document, test: &LitTest, report: &mut Report) {
    let mut reported = FxHashSet::default();
    for run in test.runs.iter().filter(|run| !test.may_have_hidden_runs && !run.is_negated) {
        let first = test
            .read_by(run)
            .find(|check| !matches!(check.kind, DirectiveKind::Dag | DirectiveKind::Not));
        let Some(first) = first.filter(|c| {
            matches!(c.kind, DirectiveKind::Next | DirectiveKind::Same | DirectiveKind::Empty)
        }) else {
            continue;
        };
        if !reported.insert(first.line) {
            continue;
        }
        let word = test.range(first.word);
        let diagnostic = report
            .at(word, format!("{} has no match before it, so FileCheck fails", quote(first.word)))
            .related(test.range(run.program), "this run reads no earlier match");
        if first.kind != DirectiveKind::Empty {
            let title = format!("Use {}, assuming that any line may match", quote(first.prefix));
            diagnostic.unsafe_fix(title, [Edit::replace(word, first.prefix)]);
        }
    }
}
