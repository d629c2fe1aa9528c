use document::wording::quote;
use document::{Document, Report};
use rustc_hash::FxHashSet;
use syntax::lit::LitTest;

use crate::rules::{Check, rule};

rule! {
    /// Finds a prefix that a RUN line enables, but that no check has.
    ///
    /// FileCheck refuses to run. With `--allow-unused-prefixes`, one prefix with checks is enough.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,FAST
    /// ; CHECK: @limit
    /// @limit = constant i32 8
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK: @limit
    /// @limit = constant i32 8
    /// ```
    "prefix-without-checks", Lit, Warning, Check::Document(check)
}

fn check(_: &Document, test: &LitTest, report: &mut Report) {
    if test.may_have_hidden_runs {
        return;
    }
    let used: FxHashSet<&str> = test.directives.iter().map(|check| check.prefix).collect();
    let mut reported = FxHashSet::default();
    for run in test.runs.iter().filter(|run| !run.is_negated && !run.reads_copy) {
        let has_checks = run.prefixes.iter().any(|prefix| used.contains(prefix));
        if run.allows_unused_prefixes && has_checks
            || run.has_default_prefix && run.has_implicit_checks
        {
            continue;
        }
        for &prefix in &run.prefixes {
            if used.contains(prefix) || !reported.insert(prefix) {
                continue;
            }
            let place = if run.has_default_prefix { run.program } else { prefix };
            let message = format!("no check has the prefix {}, so FileCheck fails", quote(prefix));
            report
                .at(test.range(place), message)
                .help(format!("write a {} line, or drop the prefix", quote(format!("{prefix}:"))));
        }
    }
}
