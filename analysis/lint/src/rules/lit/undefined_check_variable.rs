use document::wording::{nearest, quote};
use document::{Document, Report};
use rustc_hash::FxHashSet;
use syntax::lit::{DirectiveKind, FileCheckRun, LitTest, Mention};

use crate::rules::{Check, rule};

rule! {
    /// Finds a FileCheck variable that is used before anything defines it.
    ///
    /// Each RUN line is followed by itself, with its `-D` options and `--enable-var-scope`.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK: [[SUM:%.*]] = add
    /// ; CHECK: ret i32 [[TOTAL]]
    /// define i32 @twice(i32 %n) {
    ///   %sum = add i32 %n, %n
    ///   ret i32 %sum
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK: [[SUM:%.*]] = add
    /// ; CHECK: ret i32 [[SUM]]
    /// define i32 @twice(i32 %n) {
    ///   %sum = add i32 %n, %n
    ///   ret i32 %sum
    /// }
    /// ```
    "undefined-check-variable", Lit, Warning, Check::Document(check)
}

/// Each suggestion reads every name, so only the first findings get one.
const MAX_SUGGESTIONS: usize = 32;

fn check(_: &Document, test: &LitTest, report: &mut Report) {
    let mut reported = FxHashSet::default();
    for run in test.runs.iter().filter(|run| !test.may_have_hidden_runs && !run.is_negated) {
        follow(test, run, |name, defined| {
            if !reported.insert(test.range(name)) {
                return;
            }
            let diagnostic = report
                .at(test.range(name), format!("no earlier check defines {}", quote(name)))
                .related(test.range(run.program), "in this run");
            let names = (reported.len() <= MAX_SUGGESTIONS).then(|| itertools::sorted(defined));
            match names.and_then(|names| nearest(name, names.copied())) {
                Some(near) => diagnostic.suggest(near),
                None => diagnostic.help(format!("capture it first, as in `[[{name}:%.*]]`")),
            };
        });
    }
}

/// Visits the first use of each undefined name, with the names that are defined there.
fn follow<'a>(
    test: &LitTest<'a>,
    run: &FileCheckRun<'a>,
    mut visit: impl FnMut(&'a str, &FxHashSet<&'a str>),
) {
    // The two scopes are kept apart, so that a label costs nothing for each global name.
    let mut scopes: [FxHashSet<&str>; 2] = Default::default();
    let scope = |name: &str| usize::from(name.starts_with('$'));
    let mut missing = FxHashSet::default();
    for &name in &run.variables {
        scopes[scope(name)].insert(name);
    }
    for directive in test.read_by(run) {
        if run.scopes_variables && directive.kind == DirectiveKind::Label {
            scopes[0] = FxHashSet::default();
        }
        // What a `-NOT` check defines is gone with it, since it never matches.
        let mut own = Vec::new();
        for Mention { name, defines } in directive.mentions() {
            let defined = &mut scopes[scope(name)];
            if defines {
                own.extend(defined.insert(name).then_some(name));
            } else if !defined.contains(name) && missing.insert(name) {
                visit(name, defined);
            }
        }
        for name in own.into_iter().filter(|_| directive.kind == DirectiveKind::Not) {
            scopes[scope(name)].remove(name);
        }
    }
}
