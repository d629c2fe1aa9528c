//! The diagnostics of our own engine for a whole document.

use std::cell::LazyCell;

use document::lit::Reading;
use document::{Diagnostic, Document, Module, PlacedItem, Report, Tag};
use itertools::Itertools;
use syntax::lit::LitTest;
use upgrade::fragment;

use crate::fix_guard::guard_fixes;
use crate::in_tests;
use crate::rules::{self, Check};

/// The number of undefined names from which a file is taken for a fragment.
const FRAGMENT_NAMES: usize = 3;
/// Declaring names parses the items that use them. Past this many, only the editor's action does.
const DECLARING_ITEMS: usize = 32;

/// What our own engine finds, selected and not suppressed, in the order of the text.
pub fn diagnostics(document: &Document) -> Vec<Diagnostic> {
    most_severe_diagnostics(document, usize::MAX).0
}

/// The first `limit` diagnostics, errors before others, and the number left out.
pub fn most_severe_diagnostics(document: &Document, limit: usize) -> (Vec<Diagnostic>, usize) {
    let mut diagnostics = of_whole_text(document);
    let (of_items, count) = document.item_diagnostics(limit);
    let total = diagnostics.len() + count;
    diagnostics.extend(of_items);
    let undefined = diagnostics.iter_mut().filter(|it| it.rule.has(Tag::MissingName));
    let module_start =
        |it: &&mut Diagnostic| Some(document.module_at(it.range.start())?.range().start());
    for (start, undefined) in &undefined.chunk_by(module_start) {
        if let Some(module) = start.and_then(|start| document.module_at(start)) {
            offer_declarations(module, undefined);
        }
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    diagnostics.truncate(limit);
    diagnostics.sort_by_key(|diagnostic| diagnostic.range.start());
    let is_judged = document.modules().any(|module| module.reading() != Reading::Unread);
    let left_out = if is_judged { total - diagnostics.len() } else { 0 };
    in_tests::soften(document, &mut diagnostics);
    guard_fixes(document, &mut diagnostics);
    (diagnostics, left_out)
}

fn of_whole_text(document: &Document) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let text = LazyCell::new(|| document.text());
    let test = LazyCell::new(|| LitTest::parse(&text));
    for (rule, check) in rules::checks(document.rules()).filter(|_| document.is_lit_test()) {
        if let Check::Document(check) = check {
            let mut report = Report::new(rule);
            check(document, &test, &mut report);
            diagnostics.extend(report.into_diagnostics());
        }
    }
    diagnostics.retain(document.diagnostic_filter());
    diagnostics
}

/// Gives the first undefined name the fix that declares them all. Where several are missing the
/// text is a fragment, and a name that resembles another is no typo.
fn offer_declarations<'d>(module: &Module, undefined: impl Iterator<Item = &'d mut Diagnostic>) {
    let is_module_level = |diagnostic: &&mut Diagnostic| {
        let item = module.item_at(diagnostic.range.start());
        let start = diagnostic.range.start() - item.start;
        item.references.binary_search_by_key(&start, |it| it.range.start()).is_ok()
    };
    let mut missing = undefined.filter(is_module_level).collect_vec();
    let items = missing.iter().map(|diagnostic| module.item_at(diagnostic.range.start()));
    let items: Vec<PlacedItem> =
        items.dedup_by(|one, next| one.id == next.id).take(DECLARING_ITEMS + 1).collect();
    if missing.len() >= FRAGMENT_NAMES {
        missing.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
    }
    if let Some(first) = missing
        .into_iter()
        .find(|diagnostic| diagnostic.fix.is_none())
        .filter(|_| items.len() <= DECLARING_ITEMS)
    {
        first.fix = fragment::declare_missing(module, items.into_iter());
    }
}
