//! Collects the items' findings as diagnostics of the document.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::findings::{Finding, Tier};
use super::suppression::Suppressions;
use super::{Document, Module, PlacedItem, pasted};
use crate::Diagnostic;

/// The most undefined names that get a thorough search for a suggestion.
const SUGGESTIONS: usize = 64;
/// A name can have any number of uses, and each is a related place.
const MOST_RELATED: usize = 100;
/// How many repeats of a fault are marked as related places.
const SHOWN_REPEATS: usize = 3;

impl Document {
    /// The findings that repeat, then at most `limit` others, errors first; and how many there are.
    pub fn item_diagnostics(&self, limit: usize) -> (Vec<Diagnostic>, usize) {
        if let Some(diagnostic) =
            self.modules().next().and_then(Module::fatal).or_else(|| self.pasted())
        {
            return (vec![diagnostic], 1);
        }
        let mut diagnostics: Vec<_> = self.modules().flat_map(Module::repeated).collect();
        let (mut total, mut room, mut suggestions) = (diagnostics.len(), limit, SUGGESTIONS);
        for tier in [Tier::Error, Tier::Warning, Tier::Hint] {
            for module in self.modules() {
                total += module.items.finding_count(tier);
                for (item, finding) in module.findings(tier).take(room) {
                    let is_thorough = finding.wants_suggestion && suggestions > 0;
                    suggestions -= usize::from(is_thorough);
                    room -= 1;
                    diagnostics.push(module.complete(item, finding, is_thorough));
                }
            }
        }
        (diagnostics, total)
    }

    fn pasted(&self) -> Option<Diagnostic> {
        let [module] = &self.parts[..] else { return None };
        if self.end() > pasted::MAX_SIZE || self.is_lit_test() {
            return None;
        }
        let mut errors = module.findings(Tier::Error);
        let (item, first) = errors.find(|(_, finding)| finding.diagnostic.rule.name == "syntax")?;
        pasted::diagnose(&self.text(), &module.complete(item, first, false))
    }

    /// Tells whether a diagnostic's rule is selected, and no comment suppresses it.
    pub fn diagnostic_filter(&self) -> impl FnMut(&Diagnostic) -> bool {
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
    fn findings(&self, tier: Tier) -> impl Iterator<Item = (PlacedItem<'_>, &Finding)> {
        self.items.with_findings(tier).flat_map(move |(start, entry)| {
            let findings = entry.results.iter().flat_map(|results| &results.findings);
            findings
                .filter(move |finding| finding.tier() == tier)
                .map(move |finding| (self.place((start, entry)), finding))
        })
    }

    fn fatal(&self) -> Option<Diagnostic> {
        let item = self.items().next()?;
        let finding = item.entry.results.as_ref()?.findings.first()?;
        finding.is_fatal.then(|| self.complete(item, finding, false))
    }

    pub(super) fn complete(
        &self,
        item: PlacedItem,
        finding: &Finding,
        is_thorough: bool,
    ) -> Diagnostic {
        let mut diagnostic = finding.diagnostic.clone();
        let items = || self.items().map(PlacedItem::item);
        if finding.wants_suggestion
            && let Some(near) =
                self.symbols.suggest(&item.text()[diagnostic.range], items(), is_thorough)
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
