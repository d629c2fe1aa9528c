use document::lit::{Kind, Remark, Script, split_suffix};
use document::wording::quote;
use document::{Document, Edit, Report};
use syntax::{TextRange, TextSize};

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

fn check(_: &Document, script: &Script, report: &mut Report) {
    let mut last_reported = None;
    for remark in &script.remarks {
        let follows_fault = last_reported.is_some_and(|line: usize| line + 1 == remark.line);
        if !lacks_colon(script, remark, follows_fault) {
            continue;
        }
        last_reported = Some(remark.line);
        let word = script.range(remark.word);
        let stray = TextSize::new(stray_length(remark.rest) as u32);
        let message = format!("{} has no colon, so this line never runs", quote(remark.word));
        report.at(word, message).unsafe_fix(
            "Add the colon, assuming that the line is meant to run",
            [Edit::replace(TextRange::at(word.end(), stray), ":")],
        );
    }
}

fn lacks_colon(script: &Script, remark: &Remark, follows_fault: bool) -> bool {
    let (prefix, kind) = split_suffix(remark.word);
    if remark.word == "RUN" {
        return remark.rest.contains("%s") && !remark.reads_as_prose();
    }
    if !script.prefixes.contains(prefix) || remark.has_colon() || remark.reads_as_prose() {
        return false;
    }
    let is_apart = remark.rest.starts_with([' ', '\t', ';']);
    match kind {
        _ if remark.rest.trim().is_empty() => kind == Kind::Empty,
        // That is a misspelt directive.
        Kind::Plain if remark.parted_suffix().is_some() => false,
        Kind::Plain if remark.rest.trim_start().starts_with(':') => true,
        Kind::Plain => {
            // `AVX512 codegen` is a heading, even above a check.
            let is_plain_check = prefix.starts_with("CHECK")
                && (follows_fault || script.is_among_directives(remark));
            is_apart && (remark.reads_as_code() || is_plain_check)
        }
        _ => is_apart || remark.rest.starts_with(['.', '@', '%']),
    }
}

/// How much of `rest` stands where the colon should: spaces before one, or another mark for it.
fn stray_length(rest: &str) -> usize {
    match rest.trim_start().strip_prefix(':') {
        Some(after) => rest.len() - after.len(),
        None => usize::from(rest.starts_with("; ") || rest.starts_with(". ")),
    }
}
