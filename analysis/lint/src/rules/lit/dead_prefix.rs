use document::lit::{Kind, Remark, Script, split_suffix};
use document::wording::quote;
use document::{Document, Report};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::misspelt_directive;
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
const SERIES: usize = 4;

fn check(_: &Document, script: &Script, report: &mut Report) {
    if script.is_open {
        return;
    }
    let slips: FxHashSet<usize> =
        misspelt_directive::slips(script).iter().map(|(remark, _)| remark.line).collect();
    let mut parked = parked_prefixes(script);
    // `sed` and `grep` pick lines by a prefix too.
    let picked = script.words.iter().filter_map(|word| word.split_once(':'));
    parked.extend(
        picked.filter_map(|(before, _)| before.rsplit(['.', ';', '/', '^', '\'', '"']).next()),
    );
    let remarks = script.remarks.iter().filter(|r| r.has_colon() && !slips.contains(&r.line));
    let groups = remarks.into_group_map_by(|remark| split_suffix(remark.word).0);
    let enabled = script.prefixes.iter().sorted().take(SHOWN_PREFIXES).map(quote).join(", ");
    for (prefix, lines) in groups.into_iter().sorted_by_key(|(_, lines)| lines[0].line) {
        if parked.contains(prefix) || is_switched_off(script, prefix) {
            continue;
        }
        let is_series = lines.len() >= SERIES && !lines.iter().any(|it| it.reads_as_prose());
        let Some(first) = lines.iter().find(|line| is_check(script, line, is_series)) else {
            continue;
        };
        let checks = match lines.len() {
            1 => "this check never runs".into(),
            count => format!("its {count} checks never run"),
        };
        let place = script.range(first.word);
        if split_suffix(prefix).1 != Kind::Plain {
            let message = format!("{} has two suffixes, so {checks}", quote(first.word));
            report.at(place, message).help("a directive takes one suffix at most");
            continue;
        }
        let message = format!("no RUN line enables the prefix {}, so {checks}", quote(prefix));
        report.at(place, message).help(match enabled.is_empty() {
            true => "no RUN line gives this file to FileCheck: add `| FileCheck %s` to one".into(),
            false => format!("add it to a `--check-prefixes`, or use one of {enabled}"),
        });
    }
}

/// Those of RUN lines that someone has disabled.
fn parked_prefixes<'a>(script: &Script<'a>) -> FxHashSet<&'a str> {
    let is_command = |rest: &&str| rest.contains("FileCheck ") || rest.contains("-check-prefix");
    let commands = script.remarks.iter().map(|remark| remark.rest).filter(is_command);
    let prefixes = |command: &'a str| match command.split_once("-check-prefix") {
        Some((_, options)) => options,
        None if command.contains("FileCheck %s") => "CHECK",
        None => "",
    };
    commands.flat_map(|command| prefixes(command).split([' ', ',', '=', '"', '\''])).collect()
}

fn is_switched_off(script: &Script, prefix: &str) -> bool {
    let bare = prefix.trim_start_matches(['X', 'x']);
    let bare = bare.trim_start_matches(['-', '_']);
    bare != prefix && (bare.starts_with("CHECK") || script.prefixes.contains(bare))
        || prefix.strip_suffix("XX").is_some_and(|stem| script.prefixes.contains(stem))
        || prefix.split(['-', '_']).any(|part| NOT_CHECKS.split(' ').any(|word| word == part))
}

/// Whether the line is plainly meant for FileCheck, and is no heading such as `IR:` or `PR1234:`.
fn is_check(script: &Script, remark: &Remark, is_series: bool) -> bool {
    let (prefix, kind) = split_suffix(remark.word);
    if kind != Kind::Plain {
        return true;
    }
    let is_bug = prefix.strip_prefix("PR").is_some_and(|number| number.parse::<u32>().is_ok());
    let is_shouted =
        prefix.len() > 1 && !prefix.bytes().any(|byte| byte.is_ascii_lowercase()) && !is_bug;
    // Scripts that update tests write `{{.*}}` to give a prefix a line.
    let has_pattern = !matches!(remark.rest[1..].trim(), "" | "{{.*}}");
    let family = prefix.split(['-', '_']).next().unwrap_or_default();
    let is_relative = prefix.starts_with("CHECK") || script.prefixes.contains(family);
    let fits_in = || {
        is_series
            || remark.rest.contains("{{")
            || remark.rest.contains("[[")
            || script.is_among_directives(remark) && !remark.reads_as_prose()
    };
    has_pattern && (is_relative || is_shouted && fits_in())
}
