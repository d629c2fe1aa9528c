use document::wording::{nearest, quote};
use document::{Document, Report};
use itertools::Itertools;
use syntax::lit::{Comment, DirectiveKind, LitTest, SUFFIXES, split_suffix};

use crate::rules::{Check, rule};

rule! {
    /// Finds a FileCheck directive with a typo in its prefix or its suffix.
    ///
    /// FileCheck takes any word that it does not know for a comment, so the check never runs. It fails
    /// only on an underscore in place of the dash.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK: define void @nothing(
    /// ; CHECK-NXET: ret void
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
    "misspelt-directive", Lit, Warning, Check::Document(check)
}

/// Each unknown word is compared with so many prefixes.
const MAX_PREFIXES: usize = 64;

fn check(_: &Document, test: &LitTest, report: &mut Report) {
    let joined = |comment: &Comment| {
        let (prefix, suffix) = (comment.word.trim_end_matches('-'), comment.detached_suffix()?);
        let range = test.range(comment.word).cover(test.range(suffix));
        test.prefixes.contains(prefix).then(|| (range, format!("{prefix}-{suffix}")))
    };
    let typos = typos(test).into_iter().map(|(comment, meant)| (test.range(comment.word), meant));
    for (range, meant) in typos.chain(test.comments.iter().filter_map(joined)) {
        let written = &test.text[range];
        // FileCheck knows one typo: an underscore for the dash before a suffix.
        let suffix =
            written.strip_prefix(split_suffix(&meant).0).and_then(|it| it.strip_prefix('_'));
        let is_known = suffix.is_some_and(|suffix| meant.ends_with(&format!("-{suffix}")));
        let outcome = if is_known { "FileCheck fails" } else { "this check never runs" };
        report
            .at(range, format!("{} is no directive, so {outcome}", quote(written)))
            .suggest(&meant);
    }
}

/// Each misspelt directive, with its right spelling.
pub(super) fn typos<'s>(test: &'s LitTest) -> Vec<(&'s Comment<'s>, String)> {
    let candidates = || test.comments.iter().filter(|it| it.has_colon() && is_capitalized(it.word));
    let counts = candidates().counts_by(|comment| split_suffix(comment.word).0);
    let prefixes: Vec<&str> = test.prefixes.iter().copied().sorted().take(MAX_PREFIXES).collect();
    let meant = |word: &'s str| {
        let stem = split_suffix(word).0;
        // Nobody makes one typo over and over: that is a prefix of its own.
        let is_rare = counts[stem] <= 3 && !test.may_have_hidden_runs;
        let prefix = prefixes.iter().find(|prefix| is_typo(stem, prefix, is_rare));
        let with_prefix = || prefix.map(|prefix| format!("{prefix}{}", &word[stem.len()..]));
        prefixes.iter().find_map(|prefix| with_suffix(word, prefix, is_rare)).or_else(with_prefix)
    };
    let in_capitals = |comment: &'s Comment| {
        let word = comment.word.to_ascii_uppercase();
        let (prefix, kind) = split_suffix(&word);
        (kind != DirectiveKind::Plain && test.prefixes.contains(prefix)).then_some((comment, word))
    };
    let others = test.comments.iter().filter(|it| it.has_colon() && !is_capitalized(it.word));
    let typos = candidates().filter_map(|comment| Some((comment, meant(comment.word)?)));
    typos.chain(others.filter_map(in_capitals)).collect()
}

/// `Check:` starts a sentence, but `CHECk:` and `Check-NEXT:` do not.
fn is_capitalized(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_uppercase).count() >= 2
}

/// `word`, if it is `prefix` and a suffix gone wrong.
fn with_suffix(word: &str, prefix: &str, is_rare: bool) -> Option<String> {
    let written = word.strip_prefix(prefix)?;
    let suffix = written.trim_matches(['-', '_']).to_ascii_uppercase();
    let known = SUFFIXES.map(|(suffix, _)| suffix);
    if let Some(count) = suffix.strip_prefix("COUNT") {
        let count: u32 = count.trim_start_matches(['-', '_']).parse().ok()?;
        return Some(format!("{prefix}-COUNT-{count}"));
    }
    let exact = known.into_iter().find(|&known| known == suffix);
    // Three letters are too few to tell a typo from a name: `NOP` and `DAG2` make fine prefixes.
    let is_scrambled = |known: &&str| known.bytes().sorted().eq(suffix.bytes().sorted());
    let is_word = suffix.bytes().all(|byte| byte.is_ascii_alphabetic());
    // Four are too few where the word is common: `SAFE` is a name, but `LABAL` a typo that was copied.
    let least = if is_rare { 4 } else { 5 };
    let is_long = |known: &&str| known.len() >= least && is_word && suffix.starts_with(&known[..1]);
    let near = || nearest(&suffix, known).filter(|known| is_long(known) || is_scrambled(known));
    let is_separate =
        written.starts_with(['-', '_']) && split_suffix(word).1 == DirectiveKind::Plain;
    let meant = exact.or_else(|| is_separate.then(near)?)?;
    Some(format!("{prefix}-{meant}"))
}

fn is_typo(stem: &str, prefix: &str, is_rare: bool) -> bool {
    let plain = |word: &str| word.to_ascii_uppercase().replace('_', "-");
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    // An `X` in front is the custom for a check that is switched off.
    let is_switched_off = stem.get(1..) == Some(prefix) && stem.starts_with(['X', 'x', '_']);
    if stem.len().abs_diff(prefix.len()) > 1 || is_switched_off {
        return false;
    }
    let is_near = || strsim::osa_distance(stem, prefix) == 1 && digits(stem) == digits(prefix);
    // `CHECKA` and `CHECK-B` are siblings of `CHECK` and `CHECK-A`.
    let is_sibling = stem.starts_with(prefix) && stem.bytes().last() != prefix.bytes().last()
        || prefix.contains('-') && stem.split('-').next() == prefix.split('-').next();
    plain(stem) == plain(prefix) || is_rare && prefix.len() >= 5 && !is_sibling && is_near()
}
