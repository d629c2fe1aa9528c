//! One test for each file in `cases`. [`testing::cases`] describes their expectations.
//!
//! The `.snap` file beside a case holds its messages and what each fix writes. After a change that
//! is meant, run the tests with `INSTA_UPDATE=always` and review the difference.

extern crate irlens_lint as lint;

mod support;

use std::fmt::Write;
use std::path::Path;

use datatest_stable::Result;
use document::{Diagnostic, Document, Edit, Encoding};
use lint::rules;
use support::{analyse, check, each_fix, findings, fixed, verify};
use syntax::TextRange;
use testing::{cases, comments, llvm};

datatest_stable::harness! {
    { test = case, root = "tests/cases", pattern = r"\.ll$" },
    { test = old_file, root = "../upgrade/tests/cases", pattern = r"\.old\.ll$" },
}

fn case(path: &Path, text: String) -> Result<()> {
    let has_run = |name: &str| !rules::find(name).is_some_and(rules::needs_llvm);
    cases::assert_expected(path, &text, &check("all", &text), has_run);
    let error = llvm::error(&text);
    assert_eq!(error.is_some(), cases::expects_error(&text), "LLVM says {error:?}");
    assert_snapshot(path, &text)?;
    if error.is_none() {
        assert_fixes_are_harmless(&text);
    }
    Ok(())
}

/// An old file is analysed as it stands: its age is its only error.
fn old_file(_: &Path, text: String) -> Result<()> {
    let found = findings(&verify(&text));
    assert!(!found.is_empty() && found.iter().all(|&(_, rule)| rule == "old-syntax"), "{found:?}");
    Ok(())
}

/// Tries the fixes together, each alone, and each alone with comments between any tokens.
fn assert_fixes_are_harmless(text: &str) {
    fixed("ub,suspicious,style,lit", text);
    let fixes = each_fix("all", text);
    fixes.iter().for_each(|fixed| fixed.assert_harmless(text));
    if cases::can_be_littered(text) {
        let littered = comments::littered(text, text.len() as u64);
        let littered_fixes = each_fix("all", &littered);
        let [before, after] =
            [&fixes, &littered_fixes].map(|it| Vec::from_iter(it.iter().map(|fixed| fixed.rule)));
        assert_eq!(after, before, "{littered}");
        littered_fixes.iter().for_each(|fixed| fixed.assert_harmless(&littered));
    }
}

fn assert_snapshot(path: &Path, text: &str) -> Result<()> {
    let (document, mut snapshot) = (analyse(text), String::new());
    for diagnostic in lint::diagnostics(&document) {
        describe(&mut snapshot, &document, &diagnostic)?;
    }
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(path.canonicalize()?.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(path.file_stem().unwrap().to_str(), snapshot));
    Ok(())
}

fn describe(out: &mut String, document: &Document, diagnostic: &Diagnostic) -> Result<()> {
    let span = |range: TextRange| {
        let [start, end] =
            [range.start(), range.end()].map(|it| document.position(it, Encoding::Utf8));
        format!("{}:{}-{}:{}", start.line + 1, start.column + 1, end.line + 1, end.column + 1)
    };
    let Diagnostic { rule, severity, range, message, label, help, related, fix, .. } = diagnostic;
    writeln!(out, "{} {}[{}]: {message}", span(*range), severity.name(), rule.name)?;
    label.iter().try_for_each(|label| writeln!(out, "  label: {label}"))?;
    related.iter().try_for_each(|it| writeln!(out, "  {}: {}", span(it.range), it.message))?;
    help.iter().try_for_each(|help| writeln!(out, "  help: {help}"))?;
    if let Some(fix) = fix {
        writeln!(out, "  fix ({:?}): {}", fix.applicability, fix.message)?;
        let before = document.text();
        let after = String::from_utf8(Edit::apply(before.as_bytes(), &fix.edits))?;
        for Edit { range, content } in Edit::between(&before, &after) {
            before[range].lines().try_for_each(|line| writeln!(out, "  -{line}"))?;
            content.lines().try_for_each(|line| writeln!(out, "  +{line}"))?;
        }
    }
    Ok(writeln!(out)?)
}
