//! `; irlens: ignore[rule]` and `; irlens: file-ignore[rule]`.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use syntax::{SyntaxKind, TextRange, TextSize};

use super::{Context, Item, Report};
use crate::rules::{Check, Rule, RuleSet, suspicious::unused_suppression};

pub(super) const MARK: &str = "irlens:";

/// One name between the brackets.
pub(super) struct Suppression<'a> {
    pub name: &'a str,
    pub range: TextRange,
    pub is_for_file: bool,
}

impl Suppression<'_> {
    pub fn names(&self, rule: &Rule) -> bool {
        [rule.name, rule.group.name(), "all"].contains(&self.name)
    }
}

/// Reads a comment that starts at `start`.
pub(super) fn read(comment: &str, start: TextSize) -> Vec<Suppression<'_>> {
    let mut suppressions = Vec::new();
    for (at, _) in comment.match_indices(MARK) {
        let Some((verb, rest)) = comment[at + MARK.len()..].split_once('[') else { break };
        let Some((names, _)) = rest.split_once(']') else { break };
        let is_for_file = verb.trim() == "file-ignore";
        if !comment[..at].trim_end().ends_with(';') || !(is_for_file || verb.trim() == "ignore") {
            continue;
        }
        let mut offset = comment.len() - rest.len();
        for written in names.split(',') {
            let (name, indent) = (written.trim(), written.len() - written.trim_start().len());
            let range =
                TextRange::at(start + TextSize::new((offset + indent) as u32), TextSize::of(name));
            suppressions.extend((!name.is_empty()).then_some(Suppression {
                name,
                range,
                is_for_file,
            }));
            offset += written.len() + 1;
        }
    }
    suppressions
}

/// Each with the text that it covers: its line and, if it stands alone, down to the next line of code.
fn in_item(item: &Item) -> Vec<(Suppression<'_>, TextRange)> {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARK));
    let text = item.text();
    if FINDER.find(text.as_bytes()).is_none() {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut next_code = TextRange::empty(TextSize::of(text));
    for token in syntax::tokens(text).collect::<Vec<_>>().into_iter().rev() {
        if token.kind == SyntaxKind::Comment {
            let line = item.lines_around(token.range);
            let stands_alone =
                text[TextRange::new(line.start(), token.range.start())].trim().is_empty();
            let covered =
                if stands_alone { line.cover(item.lines_around(next_code)) } else { line };
            found.extend(
                read(&text[token.range], token.range.start())
                    .into_iter()
                    .map(|suppression| (suppression, covered)),
            );
        } else if !token.kind.is_trivia() {
            next_code = TextRange::empty(token.range.start());
        }
    }
    found
}

pub(super) fn covers(item: &Item, rule: &Rule, offset: TextSize) -> bool {
    in_item(item)
        .iter()
        .any(|(suppression, covered)| suppression.names(rule) && covered.contains(offset))
}

/// Drops the findings that are suppressed, and reports the suppressions that do nothing.
pub(super) fn apply(context: &Context, lints_ran: bool, report: &mut Report) {
    let suppressions = in_item(context.item.item());
    if suppressions.is_empty() {
        return;
    }
    let mut is_used = vec![false; suppressions.len()];
    let mut suppress = |report: &mut Report| {
        report.findings.retain(|finding| {
            let (rule, offset) = (finding.diagnostic.rule, finding.diagnostic.range.start());
            let place = suppressions.iter().position(|(suppression, covered)| {
                suppression.names(rule) && covered.contains(offset)
            });
            place.inspect(|&place| is_used[place] = true).is_none()
        });
        is_used.clone()
    };
    let is_used = suppress(report);
    let selected = &context.module.directives.rules;
    if !selected.contains(&unused_suppression::RULE) {
        return;
    }
    // What LLVM or another selection would report is not known here.
    let has_run = |rule: &Rule| {
        lints_ran
            && selected.contains(rule)
            && matches!(rule.check, Check::Item(_) | Check::Function(_) | Check::Survey(_))
    };
    report.rule = &unused_suppression::RULE;
    for ((suppression, _), is_used) in suppressions.iter().zip(is_used).rev() {
        match suppression.name.parse::<RuleSet>() {
            Err(unknown) => unused_suppression::unknown(suppression.range, &unknown, report),
            Ok(rules) if !is_used && !suppression.is_for_file && rules.iter().all(has_run) => {
                unused_suppression::unused(suppression.range, suppression.name, report);
            }
            Ok(_) => {}
        }
    }
    suppress(report);
}
