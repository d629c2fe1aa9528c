use document::wording::quote;
use document::{Document, Edit, Report};
use syntax::lit::{Comment, DirectiveKind, LitTest, split_suffix};
use syntax::{TextRange, TextSize};

use super::prose::{reads_as_code, reads_as_prose};
use crate::rules::{Check, rule};

rule! {
    /// Finds a FileCheck directive or a RUN line with no colon directly after its first word.
    ///
    /// Without one the line is a comment. A sentence that merely starts with a prefix is left alone.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK: define void @nothing(
    /// ; CHECK-NEXT ret void
    /// define void @nothing() {
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK: define void @nothing(
    /// ; CHECK-NEXT: ret void
    /// define void @nothing() {
    ///   ret void
    /// }
    /// ```
    "missing-colon", Lit, Warning, Check::Document(check)
}

fn check(_: &Document, test: &LitTest, report: &mut Report) {
    let mut last_reported = None;
    for comment in &test.comments {
        let follows_finding = last_reported.is_some_and(|line: usize| line + 1 == comment.line);
        if !lacks_colon(test, comment, follows_finding) {
            continue;
        }
        last_reported = Some(comment.line);
        let word = test.range(comment.word);
        let stray = TextSize::new(stray_length(comment.rest) as u32);
        let message = format!("{} has no colon, so this line never runs", quote(comment.word));
        report.at(word, message).unsafe_fix(
            "Add the colon, assuming that the line is meant to run",
            [Edit::replace(TextRange::at(word.end(), stray), ":")],
        );
    }
}

fn lacks_colon(test: &LitTest, comment: &Comment, follows_finding: bool) -> bool {
    let (prefix, kind) = split_suffix(comment.word);
    if comment.word == "RUN" {
        return comment.rest.contains("%s") && !reads_as_prose(comment);
    }
    if !test.prefixes.contains(prefix) || comment.has_colon() || reads_as_prose(comment) {
        return false;
    }
    let is_apart = comment.rest.starts_with([' ', '\t', ';']);
    match kind {
        _ if comment.rest.trim().is_empty() => kind == DirectiveKind::Empty,
        // That is a misspelt directive.
        DirectiveKind::Plain if comment.detached_suffix().is_some() => false,
        DirectiveKind::Plain if comment.rest.trim_start().starts_with(':') => true,
        DirectiveKind::Plain => {
            // `AVX512 codegen` is a heading, even above a check.
            let is_plain_check = prefix.starts_with("CHECK")
                && (follows_finding || test.is_among_directives(comment));
            is_apart && (reads_as_code(comment) || is_plain_check)
        }
        _ => is_apart || comment.rest.starts_with(['.', '@', '%']),
    }
}

/// How much of `rest` stands where the colon should: spaces before one, or another mark for it.
fn stray_length(rest: &str) -> usize {
    match rest.trim_start().strip_prefix(':') {
        Some(after) => rest.len() - after.len(),
        None => usize::from(rest.starts_with("; ") || rest.starts_with(". ")),
    }
}
