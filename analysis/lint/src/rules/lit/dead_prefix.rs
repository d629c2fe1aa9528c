use document::wording::quote;
use document::{Document, Report};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use syntax::lit::{Comment, DirectiveKind, LitTest, split_suffix};

use super::misspelt_directive;
use super::prose::reads_as_prose;
use crate::rules::{Check, rule};

rule! {
    /// Finds checks whose prefix no RUN line enables.
    ///
    /// They never run, so the test passes whatever they say. A prefix is reported once. Checks that
    /// are plainly switched off (`XCHECK`, `FIXME-CHECK`, the prefix of a disabled RUN line) are not.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -S %s | FileCheck %s --check-prefix=FAST
    /// ; FAST: @limit
    /// ; CHECK: constant i32 8
    /// @limit = constant i32 8
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,FAST
    /// ; FAST: @limit
    /// ; CHECK: constant i32 8
    /// @limit = constant i32 8
    /// ```
    "dead-prefix", Lit, Warning, Check::Document(check)
}

/// A word with one of these parts is for lit or for people, or says that a check is switched off.
const NOT_CHECKS: &str = "BROKEN BUG COM COMM DISABLE DISABLED DONT EXPECTED FIXME HACK IGNORE NB \
    NOCHECK NOTE REQUIRES RUN SHOULDBE SKIP TODO UNSUPPORTED UTC WARNING XFAIL XUN XXX";
const SHOWN_PREFIXES: usize = 8;
/// So many lines with one first word, and no prose in any, are not headings.
const MIN_SERIES_LENGTH: usize = 4;

fn check(_: &Document, test: &LitTest, report: &mut Report) {
    if test.may_have_hidden_runs {
        return;
    }
    let typos: FxHashSet<usize> =
        misspelt_directive::typos(test).iter().map(|(comment, _)| comment.line).collect();
    let mut disabled = disabled_prefixes(test);
    // `sed` and `grep` pick lines by a prefix too.
    let picked = test.script.words().filter_map(|word| word.split_once(':'));
    disabled.extend(
        picked.filter_map(|(before, _)| before.rsplit(['.', ';', '/', '^', '\'', '"']).next()),
    );
    let comments = test.comments.iter().filter(|it| it.has_colon() && !typos.contains(&it.line));
    let groups = comments.into_group_map_by(|comment| split_suffix(comment.word).0);
    let enabled = test.prefixes.iter().sorted().take(SHOWN_PREFIXES).map(quote).join(", ");
    for (prefix, lines) in groups.into_iter().sorted_by_key(|(_, lines)| lines[0].line) {
        if disabled.contains(prefix) || is_switched_off(test, prefix) {
            continue;
        }
        let is_series =
            lines.len() >= MIN_SERIES_LENGTH && !lines.iter().any(|it| reads_as_prose(it));
        let Some(first) = lines.iter().find(|line| is_check(test, line, is_series)) else {
            continue;
        };
        let checks = match lines.len() {
            1 => "this check never runs".into(),
            count => format!("its {count} checks never run"),
        };
        let place = test.range(first.word);
        if split_suffix(prefix).1 != DirectiveKind::Plain {
            let (stem, inner) = split_suffix(prefix);
            let is_refused =
                test.prefixes.contains(stem) && is_refused(inner, split_suffix(first.word).1);
            let outcome = if is_refused { "FileCheck fails" } else { &checks };
            let message = format!("{} has two suffixes, so {outcome}", quote(first.word));
            report.at(place, message).help("a directive takes one suffix at most");
            continue;
        }
        let message = format!("no RUN line enables the prefix {}, so {checks}", quote(prefix));
        report.at(place, message).help(if enabled.is_empty() {
            "no RUN line gives this file to FileCheck: add `| FileCheck %s` to one".into()
        } else {
            format!("add it to a `--check-prefixes`, or use one of {enabled}")
        });
    }
}

/// Whether FileCheck knows two suffixes as a mistake.
fn is_refused(first: DirectiveKind, second: DirectiveKind) -> bool {
    use DirectiveKind::{Dag, Empty, Next, Not, Same};
    matches!((first, second), (Not, Dag | Next | Same | Empty) | (Dag | Next | Same | Empty, Not))
}

/// The prefixes of RUN lines that someone has disabled.
fn disabled_prefixes<'a>(test: &'a LitTest) -> FxHashSet<&'a str> {
    let is_command = |rest: &&str| rest.contains("FileCheck ") || rest.contains("-check-prefix");
    let commands = test.comments.iter().map(|comment| comment.rest).filter(is_command);
    let prefixes = |command: &'a str| match command.split_once("-check-prefix") {
        Some((_, options)) => options,
        None if command.contains("FileCheck %s") => "CHECK",
        None => "",
    };
    commands.flat_map(|command| prefixes(command).split([' ', ',', '=', '"', '\''])).collect()
}

fn is_switched_off(test: &LitTest, prefix: &str) -> bool {
    let bare = prefix.trim_start_matches(['X', 'x']);
    let bare = bare.trim_start_matches(['-', '_']);
    bare != prefix && (bare.starts_with("CHECK") || test.prefixes.contains(bare))
        || prefix.strip_suffix("XX").is_some_and(|stem| test.prefixes.contains(stem))
        || prefix.split(['-', '_']).any(|part| NOT_CHECKS.split(' ').any(|word| word == part))
}

/// Whether the line is plainly meant for FileCheck, and is no heading such as `IR:` or `PR1234:`.
fn is_check(test: &LitTest, comment: &Comment, is_series: bool) -> bool {
    let (prefix, kind) = split_suffix(comment.word);
    if kind != DirectiveKind::Plain {
        return true;
    }
    let is_bug = prefix.strip_prefix("PR").is_some_and(|number| number.parse::<u32>().is_ok());
    let is_capitalized =
        prefix.len() > 1 && !prefix.bytes().any(|byte| byte.is_ascii_lowercase()) && !is_bug;
    // Scripts that update tests write `{{.*}}` to give a prefix a line.
    let has_pattern = !matches!(comment.rest[1..].trim(), "" | "{{.*}}");
    let family = prefix.split(['-', '_']).next().unwrap_or_default();
    let is_relative = prefix.starts_with("CHECK") || test.prefixes.contains(family);
    let fits_in = || {
        is_series
            || comment.rest.contains("{{")
            || comment.rest.contains("[[")
            || test.is_among_directives(comment) && !reads_as_prose(comment)
    };
    has_pattern && (is_relative || is_capitalized && fits_in())
}
