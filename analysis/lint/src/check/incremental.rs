//! The results of LLVM's stages, kept from one version of a document to the next.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use document::{Diagnostic, Document, TrackedDiagnostic};
use itertools::Itertools;
use protocol::request::{Failure, Llvm};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{TextRange, TextSize};

use super::verification::Verification;
use crate::llvm_lints::{self, LlvmLints};

/// What LLVM found in this or an earlier version. Each finding stays until its item is edited or
/// LLVM has got that far again, so nothing flickers while the user types.
///
/// Each method that changes the findings returns whether the diagnostics may now differ.
#[derive(Default)]
pub struct LlvmFindings {
    verifier: Vec<TrackedDiagnostic>,
    /// Earlier findings that the last verification stopped short of, as at a half-typed line.
    unconfirmed: Vec<TrackedDiagnostic>,
    /// Errors of our own engine in text that LLVM accepts.
    overruled: Vec<TrackedDiagnostic>,
    /// The rules' findings, by the stamp of their function. No list is empty.
    lints: FxHashMap<u64, Vec<TrackedDiagnostic>>,
    /// The findings in earlier versions of the queued functions, by the function's start.
    outdated: FxHashMap<TextSize, Vec<TrackedDiagnostic>>,
    /// The stamps of the functions with no finding.
    clean: FxHashSet<u64>,
}

/// A function that a selected rule wants to ask LLVM about.
#[derive(Clone, Copy)]
pub struct Candidate {
    range: TextRange,
    /// A hash that changes whenever the function, or something that it refers to, does.
    stamp: u64,
}

/// The functions that the rules have yet to see.
#[derive(Default)]
pub struct FunctionQueue(BTreeMap<TextSize, Candidate>);

impl LlvmFindings {
    /// Joins the findings that still hold in `document` with those of our own engine, unsorted.
    pub fn merge(&self, document: &Document, mut own: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let overruled = self.overruled.iter().filter_map(|it| document.locate(it)).collect_vec();
        own.retain(|diagnostic| !overruled.contains(diagnostic));
        let lints = self.lints.values().chain(self.outdated.values()).flatten();
        let tracked = self.verifier.iter().chain(&self.unconfirmed).chain(lints);
        let located = tracked.filter_map(|it| document.locate(it));
        own.extend(located.filter(document.diagnostic_filter()));
        own
    }

    /// Takes in the verification of `document`, in which our own engine found `own`.
    pub fn record_verification(
        &mut self,
        document: &Document,
        own: &[Diagnostic],
        Verification { llvm, .. }: &Verification,
    ) -> bool {
        let track = |diagnostic: &Diagnostic| document.track(diagnostic.clone());
        let overruled = own.iter().filter(|own| llvm.overrules(own)).map(track).collect_vec();
        let found = llvm.diagnostics.iter().map(track).collect_vec();
        let lists = [&self.verifier, &self.unconfirmed, &self.overruled, &found, &overruled];
        let may_differ = lists.iter().any(|list| !list.is_empty());
        self.unconfirmed.extend(replace(&mut self.verifier, found));
        self.unconfirmed.retain(|tracked| {
            let earlier = document.locate(tracked);
            earlier.is_some_and(|it| llvm.leaves_open(&it) && !llvm.diagnostics.contains(&it))
        });
        self.overruled = overruled;
        may_differ
    }

    /// Takes in the errors in a function that was just edited. The next verification replaces them.
    pub fn record_errors(&mut self, document: &Document, mut errors: Vec<Diagnostic>) -> bool {
        self.verifier.retain(|tracked| document.locate(tracked).is_some());
        let shown = self.merge(document, Vec::new());
        errors.retain(|error| {
            !shown.iter().any(|it| it.is_rejection() && it.range.intersect(error.range).is_some())
        });
        self.verifier.extend(errors.iter().map(|error| document.track(error.clone())));
        !errors.is_empty()
    }

    /// Forgets the functions that are gone, and queues the candidates whose stamp is new.
    pub fn plan(
        &mut self,
        document: &Document,
        candidates: Vec<Candidate>,
    ) -> (FunctionQueue, bool) {
        let shown_before = self.lints.len() + self.outdated.len();
        let stamps: FxHashSet<u64> = candidates.iter().map(|function| function.stamp).collect();
        self.clean.retain(|stamp| stamps.contains(stamp));
        let is_outdated = |stamp: &u64, found: &mut Vec<TrackedDiagnostic>| {
            !stamps.contains(stamp) || found.iter().any(|it| document.locate(it).is_none())
        };
        let mut outdated = self.lints.extract_if(is_outdated).map(|(_, found)| found).collect_vec();
        outdated.extend(self.outdated.drain().map(|(_, found)| found));
        let is_new =
            |it: &Candidate| !self.clean.contains(&it.stamp) && !self.lints.contains_key(&it.stamp);
        let queue = FunctionQueue::new(candidates.into_iter().filter(is_new));
        let with_function = |found: Vec<TrackedDiagnostic>| {
            let offset = found.iter().find_map(|it| document.locate(it))?.range.start();
            let (&start, function) = queue.0.range(..=offset).next_back()?;
            function.range.contains(offset).then_some((start, found))
        };
        self.outdated = outdated.into_iter().filter_map(with_function).collect();
        (queue, self.lints.len() + self.outdated.len() < shown_before)
    }

    /// Takes in the result of [`Candidate::lint`].
    pub fn record_lints(
        &mut self,
        document: &Document,
        function: Candidate,
        result: Result<LlvmLints, Failure>,
    ) -> bool {
        let found = match result {
            Err(Failure::Cancelled | Failure::Unavailable(_) | Failure::Killed(_)) => return false,
            // A function that LLVM cannot take is not tried again until it changes.
            result => result.unwrap_or_default().diagnostics,
        };
        let had_some = self.outdated.remove(&function.range.start()).is_some();
        if found.is_empty() {
            self.clean.insert(function.stamp);
            return had_some;
        }
        self.lints.insert(function.stamp, found.into_iter().map(|it| document.track(it)).collect());
        true
    }

    /// Drops the old findings of the queued functions that LLVM could not be asked about.
    pub fn drop_outdated(&mut self) -> bool {
        !take(&mut self.outdated).is_empty()
    }

    pub fn has_unconfirmed(&self) -> bool {
        !self.unconfirmed.is_empty()
    }

    pub fn drop_unconfirmed(&mut self) -> bool {
        !take(&mut self.unconfirmed).is_empty()
    }
}

impl Candidate {
    pub fn all(document: &Document) -> Vec<Self> {
        let candidates = llvm_lints::candidates(document).into_iter();
        candidates.map(|(range, stamp)| Self { range, stamp }).collect()
    }

    /// Runs the third stage of a check on this function.
    pub fn lint(self, document: &Document, llvm: &dyn Llvm) -> Result<LlvmLints, Failure> {
        llvm_lints::run(document, self.range, llvm)
    }
}

impl FunctionQueue {
    fn new(functions: impl IntoIterator<Item = Candidate>) -> Self {
        Self(functions.into_iter().map(|function| (function.range.start(), function)).collect())
    }

    pub fn take_nearest(&mut self, cursor: TextSize) -> Option<Candidate> {
        let before = self.0.range(..=cursor).next_back();
        let before = before.map(|(&start, it)| (cursor - it.range.end().min(cursor), start));
        let after = self.0.range(cursor..).next().map(|(&start, _)| (start - cursor, start));
        let (_, start) = before.into_iter().chain(after).min()?;
        self.0.remove(&start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_taken_outwards_from_the_cursor() {
        let function = |(start, end): (u32, u32)| Candidate {
            range: TextRange::new(start.into(), end.into()),
            stamp: start.into(),
        };
        let ranges = [(0, 10), (20, 90), (95, 100), (300, 310)];
        let mut queue = FunctionQueue::new(ranges.map(function));
        let order = std::iter::from_fn(|| queue.take_nearest(85.into()));
        assert_eq!(order.map(|function| function.stamp).collect_vec(), [20, 95, 0, 300]);
    }
}
