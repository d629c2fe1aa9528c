//! Collects the items' findings as diagnostics of the document.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::findings::{Finding, Report, Tier};
use super::suppression::Suppressions;
use super::{Document, Module, Placed};
use crate::lit::Script;
use crate::rules::{Check, verify};
use crate::{Diagnostic, fragment};

/// Each suggestion reads every name, so a file with very many undefined ones gets only so many.
const SUGGESTIONS: usize = 64;
/// From this many undefined names on, a file is taken for a fragment.
const FRAGMENT_NAMES: usize = 3;
/// Declaring names parses the items that use them. Past this many, only the editor's action does.
const DECLARING_ITEMS: usize = 32;
/// A name can have any number of uses, and each is a related place.
const MOST_RELATED: usize = 100;
/// How many repeats of a fault are marked as related places.
const SHOWN_REPEATS: usize = 3;

impl Document {
    /// What our own engine finds, selected and not suppressed, in the order of the text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.gravest_diagnostics(usize::MAX).0
    }

    /// At most `limit` diagnostics, errors before others, and the number left out.
    pub fn gravest_diagnostics(&self, limit: usize) -> (Vec<Diagnostic>, usize) {
        if let Some(diagnostic) = self.modules().next().and_then(Module::not_text) {
            return (vec![diagnostic], 0);
        }
        let mut diagnostics = self.of_whole_text();
        diagnostics.extend(self.modules().flat_map(Module::repeated));
        let (mut total, mut room, mut suggestions) = (diagnostics.len(), limit, SUGGESTIONS);
        for (tier, module) in itertools::iproduct!(
            [Tier::Error, Tier::Warning, Tier::Hint],
            self.modules().collect::<Vec<_>>()
        ) {
            total += module.items.finding_count(tier);
            for (item, finding) in module.findings(tier).take(room) {
                let suggests = finding.wants_suggestion && suggestions > 0;
                suggestions -= usize::from(suggests);
                room -= 1;
                diagnostics.push(module.complete(item, finding, suggests));
            }
        }
        let undefined =
            diagnostics.iter_mut().filter(|it| it.rule == &verify::undefined_name::RULE);
        for (part, undefined) in &undefined.chunk_by(|it| self.part_index(it.range.start())) {
            self.parts[part].offer_declarations(undefined);
        }
        diagnostics.sort_by_key(Diagnostic::severity);
        diagnostics.truncate(limit);
        diagnostics.iter_mut().for_each(|diagnostic| self.guard_fix(diagnostic));
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.start());
        let left_out = total - diagnostics.len();
        (diagnostics, left_out)
    }

    fn of_whole_text(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        let text = std::cell::LazyCell::new(|| self.text());
        let script = std::cell::LazyCell::new(|| Script::read(&text));
        for rule in self.directives.rules.iter().filter(|_| self.is_lit_test()) {
            if let Check::Document(check) = rule.check {
                let mut report = Report::new(rule);
                check(self, &script, &mut report);
                diagnostics.extend(report.findings.into_iter().map(|finding| finding.diagnostic));
            }
        }
        diagnostics.retain(self.admission());
        diagnostics
    }

    /// Tells whether a diagnostic's rule is selected, and no comment suppresses it.
    pub fn admission(&self) -> impl FnMut(&Diagnostic) -> bool {
        let mut by_item = FxHashMap::default();
        move |diagnostic| {
            let offset = diagnostic.range.start();
            let item = self.parts[self.part_index(offset)].item_at(offset);
            let suppressions =
                by_item.entry(item.start).or_insert_with(|| Suppressions::of(item.item()));
            self.directives.rules.contains(diagnostic.rule)
                && suppressions.find(diagnostic.rule, offset - item.start).is_none()
        }
    }
}

impl Module {
    fn findings(&self, tier: Tier) -> impl Iterator<Item = (Placed<'_>, &Finding)> {
        self.items.with_findings(tier).flat_map(move |(start, entry)| {
            let findings = entry.results.iter().flat_map(|results| &results.findings);
            findings
                .filter(move |finding| finding.tier() == tier)
                .map(move |finding| (self.place((start, entry)), finding))
        })
    }

    /// Where the file is not text at all, that is all there is to say.
    fn not_text(&self) -> Option<Diagnostic> {
        let item = self.items().next()?;
        let finding = item.entry.results.as_ref()?.findings.first()?;
        let is_cause = finding.diagnostic.rule == &verify::encoding::RULE && !finding.repeats;
        is_cause.then(|| self.complete(item, finding, false))
    }

    pub(super) fn complete(&self, item: Placed, finding: &Finding, suggests: bool) -> Diagnostic {
        let mut diagnostic = finding.diagnostic.clone();
        let items = || self.items().map(Placed::item);
        if suggests
            && let Some(near) = self.symbols.suggest(&item.text()[diagnostic.range], items())
        {
            diagnostic.suggest(&near);
        }
        diagnostic.related.truncate(MOST_RELATED);
        diagnostic.ranges_mut().for_each(|range| *range += item.start);
        if let Some((key, message)) = &finding.definition
            && let Some(definer) = self.lookup(*key)
            && let Some(definition) = definer.definition
        {
            diagnostic.related(definition.range + definer.start, message);
        }
        diagnostic
    }

    /// Gives the first undefined name the fix that declares them all. Where several are missing the
    /// text is a fragment, and a name that resembles another is no slip.
    fn offer_declarations<'d>(&self, undefined: impl Iterator<Item = &'d mut Diagnostic>) {
        let is_module_level = |diagnostic: &&mut Diagnostic| {
            let item = self.item_at(diagnostic.range.start());
            let start = diagnostic.range.start() - item.start;
            item.references.binary_search_by_key(&start, |it| it.range.start()).is_ok()
        };
        let mut missing = undefined.filter(is_module_level).collect_vec();
        let items = missing.iter().map(|diagnostic| self.item_at(diagnostic.range.start()));
        let items: Vec<Placed> =
            items.dedup_by(|one, next| one.id == next.id).take(DECLARING_ITEMS + 1).collect();
        if missing.len() >= FRAGMENT_NAMES {
            missing.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
        }
        if let Some(first) = missing
            .into_iter()
            .find(|diagnostic| diagnostic.fix.is_none())
            .filter(|_| items.len() <= DECLARING_ITEMS)
        {
            first.fix = fragment::declare_missing(self, items.into_iter());
        }
    }

    fn repeated(&self) -> Vec<Diagnostic> {
        let mut groups: Vec<(Diagnostic, usize)> = Vec::new();
        let mut places = FxHashMap::default();
        for (item, finding) in self.findings(Tier::Repeated) {
            let repeat = &finding.diagnostic;
            let (first, count) = match places.entry((repeat.rule.name, repeat.message.as_str())) {
                Entry::Occupied(place) => &mut groups[*place.get()],
                Entry::Vacant(place) => {
                    place.insert(groups.len());
                    groups.push((self.complete(item, finding, false), 1));
                    continue;
                }
            };
            if *count <= SHOWN_REPEATS {
                first.related(repeat.range + item.start, "also here");
            }
            *count += 1;
            if let Some((fix, more)) = first.fix.as_mut().zip(repeat.fix.as_ref()) {
                fix.edits.extend(more.edits.iter().map(|edit| edit.clone().moved(item.start)));
            }
        }
        for (first, count) in groups.iter_mut().filter(|(_, count)| *count > 1) {
            first.message.push_str(&format!(" ({count} places)"));
        }
        groups.into_iter().map(|(first, _)| first).collect()
    }
}
