use document::edit::deletion;
use document::wording::quote;
use document::{Context, ReleaseSource, Report, Severity, verifier};
use syntax::release::{Form, visit_forms};
use syntax::{Release, SyntaxKind};
use upgrade::Loss;
use upgrade::downgrade::{self, Respelling};

use crate::rules::{Check, rule};

rule! {
    /// Finds syntax that came after the release of LLVM that the file is for.
    ///
    /// Where [the release](releases.md) is set, each such form is an error, with a fix if that release
    /// has something in its place. Where none is set, the forms show the release, and one warning
    /// names it unless `!llvm.ident` does.
    ///
    /// ```llvm,bad
    /// @limit = constant float +inf
    /// ```
    ///
    /// ```llvm,good
    /// @limit = constant float 0x7FF0000000000000
    /// ```
    "new-syntax", Verify, Error [ModuleWide], Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    let release = context.module.release();
    if release.is_set() {
        later_forms(context, release.number, report);
    } else if release.source == ReleaseSource::Forms && release.number > Release::LINKED {
        name_release(context, release.number, report);
    }
    if release.number > Release::LINKED && context.item.evidence.has_unknown_forms {
        unknown_forms(context, report);
    }
}

fn name_release(context: &Context, release: Release, report: &mut Report) {
    let message = format!("this file has the syntax of {release}, so irlens reads it as that");
    let (number, linked) = (release.0, Release::LINKED);
    let help = format!(
        "set `llvm-version = {number}` to say so; `irlens upgrade` rewrites it for {linked}"
    );
    for found in
        downgrade::respellings(context, linked).iter().filter(|it| it.form != Form::Unknown)
    {
        let diagnostic = report.repeated(found.range, &message);
        diagnostic.severity = Severity::Warning;
        diagnostic.label(format!("{} lacks {}", found.release.previous(), found.what)).help(&help);
    }
}

fn later_forms(context: &Context, release: Release, report: &mut Report) {
    let upgrade = format!("`irlens upgrade --llvm-version {}` rewrites the whole file", release.0);
    let has_later_forms = context.item.evidence.least > Some(release);
    let found = if has_later_forms { downgrade::respellings(context, release) } else { Vec::new() };
    // Another rule reports an unknown word, and a decimal that needs rounding.
    let is_known = |it: &Respelling| {
        it.form != Form::Unknown && (it.is_rejected || it.form != Form::FloatLiteral)
    };
    for Respelling { form, range, release: first, what, is_rejected, mut edits, loss } in
        found.into_iter().filter(is_known)
    {
        let diagnostic =
            report.repeated(range, format!("{release} lacks {what}, which came with {}", first.0));
        diagnostic.severity = if is_rejected { Severity::Error } else { Severity::Warning };
        if downgrade::empties_group(context, &edits) {
            edits = vec![deletion::entity(&context.item)];
        }
        match loss {
            Some(Loss::Approximated | Loss::Unspellable) => diagnostic,
            // These need edits elsewhere in the module too.
            _ if matches!(form, Form::Triple | Form::DebugRecord) => diagnostic.help(&upgrade),
            Some(Loss::Dropped) => diagnostic.safe_fix("Drop it", edits).help(&upgrade),
            None => {
                diagnostic.safe_fix(format!("Write it as {release} does"), edits).help(&upgrade)
            }
        };
    }
    if let Some(range) = downgrade::first_gap(context, release) {
        let message = format!("{release} allows no gap between the numbers of values and blocks");
        report.repeated(range, message).help(&upgrade);
    }
    for (callee, _) in downgrade::undeclared_intrinsics(context, release) {
        let message =
            format!("{release} needs a declaration of {}", quote(context.text(callee.range)));
        report.repeated(callee.range, message).help(&upgrade);
    }
}

/// Warns of the words and the fields that no known release has, in a file that may be of a later one.
fn unknown_forms(context: &Context, report: &mut Report) {
    let mut ranges = Vec::from_iter(verifier::later_words(context));
    visit_forms(&context.item.parse(), &mut |found| {
        if found.form == Form::Unknown && found.node.kind() != SyntaxKind::UnknownWord {
            ranges.extend(found.node.children().next().map(|name| name.range()));
        }
    });
    for range in ranges {
        let word = quote(context.text(range).trim_end_matches(':'));
        let diagnostic =
            report.repeated(range, format!("no release up to {} has {word}", Release::LATEST));
        if context.module.release().allows_unknown_words() {
            diagnostic.severity = Severity::Warning;
            diagnostic
                .help("irlens goes on without it; with `--llvm-bin`, your own LLVM judges it");
        }
    }
}
