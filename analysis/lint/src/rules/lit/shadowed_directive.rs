use document::wording::quote;
use document::{Document, Report};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use syntax::lit::{LitTest, split_suffix};

use crate::rules::{Check, rule};

rule! {
    /// Finds a directive that starts with a longer prefix of the same run.
    ///
    /// FileCheck takes the longest prefix that fits. If what follows that is no suffix, it passes over
    /// the line, so the prefix `CHECK-NO` switches off every `CHECK-NOT`.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,CHECK-NO
    /// ; CHECK-NO: @limit
    /// ; CHECK-NOT: define
    /// @limit = constant i32 8
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,OFF
    /// ; OFF: @limit
    /// ; CHECK-NOT: define
    /// @limit = constant i32 8
    /// ```
    "shadowed-directive", Lit, Warning, Check::Document(check)
}

fn check(_: &Document, test: &LitTest, report: &mut Report) {
    let mut reported = FxHashSet::default();
    for run in test.runs.iter().filter(|run| run.prefixes.len() > 1 && !test.may_have_hidden_runs) {
        let prefixes = FxHashSet::from_iter(run.prefixes.iter().copied());
        for directive in test.read_by(run).unique_by(|directive| directive.word) {
            let word = directive.word;
            let mut starts = (directive.prefix.len() + 1..word.len()).map(|end| &word[..end]);
            let longer = starts.find_map(|start| prefixes.get(start));
            if let Some(longer) = longer.filter(|&&it| it != split_suffix(word).0)
                && reported.insert(word)
            {
                let (word, place) = (quote(word), test.range(word));
                report
                    .at(
                        place,
                        format!("the prefix {} swallows {word}, so that never runs", quote(longer)),
                    )
                    .related(test.range(longer), "enabled here")
                    .help("give that prefix another name");
            }
        }
    }
}
