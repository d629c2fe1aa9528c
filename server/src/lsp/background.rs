//! LLVM's verdict, then the rules that need LLVM, whenever typing pauses.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use document::{Diagnostic, Document, TrackedDiagnostic};
use itertools::Itertools;
use lint::llvm_verifier;
use lint::llvm_verifier::LlvmDiagnostics;
use protocol::request::Failure;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{TextRange, TextSize};
use tokio::sync::mpsc::Receiver;
use tokio::time::timeout;

use super::activity::Busy;
use super::context::Context;
use super::file::OpenFile;
use super::session::Session;
use super::snapshot::Snapshot;
use super::status::{self, LlvmState};
use super::{diagnostics, memory};
use crate::workers::Priority;

/// LLVM starts once typing has paused for as long as its last verdict took, within these bounds.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// About what `llvm-as` takes. A verdict that was cached, or cut short by a half-typed line, says
/// little about the next one.
const COST_PER_BYTE: Duration = Duration::from_nanos(30);
/// How long typing must pause before the findings that LLVM could not confirm go.
const UNCONFIRMED_TIMEOUT: Duration = Duration::from_secs(2);

/// What LLVM said of this or an earlier version. While the user types, each finding stays until its
/// item is edited or LLVM has got that far again, so nothing flickers. Once the server is idle, all
/// are of the newest version.
#[derive(Default)]
pub struct Findings {
    pub state: LlvmState,
    verdict: Vec<TrackedDiagnostic>,
    /// Findings of earlier verdicts that the last one stopped short of, as at a half-typed line.
    unconfirmed: Vec<TrackedDiagnostic>,
    /// Errors of our own engine in text that LLVM accepts.
    overruled: Vec<TrackedDiagnostic>,
    /// By the function's stamp. Holds no empty list.
    rules: FxHashMap<u64, Vec<TrackedDiagnostic>>,
    /// Those of earlier versions of the functions that are still to be seen, by their start.
    outdated: FxHashMap<TextSize, Vec<TrackedDiagnostic>>,
    /// The stamps of the functions with no finding.
    clean: FxHashSet<u64>,
    verdict_cost: Duration,
}

impl Findings {
    pub fn placed_in(&self, document: &Document) -> Vec<Diagnostic> {
        let pinned = self.rules.values().chain(self.outdated.values()).flatten();
        let pinned = self.verdict.iter().chain(&self.unconfirmed).chain(pinned);
        let placed = pinned.filter_map(|pinned| document.locate(pinned));
        placed.filter(document.diagnostic_filter()).collect()
    }

    pub fn overrule(&self, document: &Document, own: &mut Vec<Diagnostic>) {
        let overruled = self.overruled.iter().filter_map(|pinned| document.locate(pinned));
        let overruled: Vec<_> = overruled.collect();
        own.retain(|diagnostic| !overruled.contains(diagnostic));
    }

    /// Forgets the functions that are gone, and gives those that the rules have yet to see.
    fn unseen(&mut self, document: &Document, candidates: Vec<(TextRange, u64)>) -> Functions {
        let stamps: FxHashSet<u64> = candidates.iter().map(|&(_, stamp)| stamp).collect();
        self.clean.retain(|stamp| stamps.contains(stamp));
        let is_outdated = |stamp: &u64, found: &mut Vec<TrackedDiagnostic>| {
            !stamps.contains(stamp) || found.iter().any(|pinned| document.locate(pinned).is_none())
        };
        let mut outdated = self.rules.extract_if(is_outdated).map(|(_, found)| found).collect_vec();
        outdated.extend(self.outdated.drain().map(|(_, found)| found));
        let unseen = candidates
            .into_iter()
            .filter(|(_, stamp)| !self.clean.contains(stamp) && !self.rules.contains_key(stamp));
        let functions: Functions = unseen.map(|function| (function.0.start(), function)).collect();
        let place = |found: Vec<TrackedDiagnostic>| {
            let offset = found.iter().find_map(|pinned| document.locate(pinned))?.range.start();
            let (&start, (function, _)) = functions.range(..=offset).next_back()?;
            function.contains(offset).then_some((start, found))
        };
        self.outdated = outdated.into_iter().filter_map(place).collect();
        functions
    }
}

/// Ends when the file is closed.
pub async fn keep_checking(session: Arc<Session>, file: Weak<OpenFile>, mut edits: Receiver<Busy>) {
    let mut next = edits.recv().await;
    while let Some(mut busy) = next {
        let Some(pause) = file.upgrade().map(|file| pause(&file)) else { return };
        while let Ok(Some(newer)) = timeout(pause, edits.recv()).await {
            busy = newer;
        }
        let Some(file) = file.upgrade() else { return };
        let revision = file.revision();
        let context =
            Context::new(session.clone(), Priority::Background, revision.superseded.clone());
        let snapshot = Snapshot::at(context, file, revision);
        check(&snapshot).await;
        if !snapshot.file.findings.lock().unconfirmed.is_empty() {
            if let Ok(newer) = timeout(UNCONFIRMED_TIMEOUT, edits.recv()).await {
                next = newer;
                continue;
            }
            update(&snapshot, |findings| !take(&mut findings.unconfirmed).is_empty());
        }
        drop((snapshot, busy));
        next = edits.recv().await;
    }
}

fn pause(file: &OpenFile) -> Duration {
    let estimate = COST_PER_BYTE * u32::from(file.revision().document.end());
    file.findings.lock().verdict_cost.max(estimate).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}

async fn check(snapshot: &Snapshot) {
    set_state(snapshot, LlvmState::Working);
    let state = ask_llvm(snapshot).await.unwrap_or_else(|| {
        // A step panicked, or else this version is superseded and no update of it counts.
        update(snapshot, |findings| {
            *findings = Findings::default();
            true
        });
        LlvmState::Unverified(
            "irlens met a bug of its own, and the server's log has details".into(),
        )
    });
    // These are left for functions that LLVM could not be asked about.
    update(snapshot, |findings| !take(&mut findings.outdated).is_empty());
    set_state(snapshot, state);
}

async fn ask_llvm(snapshot: &Snapshot) -> Option<LlvmState> {
    let state = step(snapshot, judge).await?;
    let mut functions = step(snapshot, plan).await?;
    if !matches!(state, LlvmState::Unavailable(_)) {
        while let Some((range, stamp)) = take_nearest(&mut functions, snapshot.file.cursor()) {
            step(snapshot, move |snapshot| run_rules(snapshot, range, stamp)).await?;
        }
    }
    Some(state)
}

/// Takes a turn for each step, so that a large file does not hold up the others.
async fn step<T: Send + 'static>(
    snapshot: &Snapshot,
    work: impl FnOnce(&Snapshot) -> Option<T> + Send + 'static,
) -> Option<T> {
    let _turn = snapshot.context.session.turns.checks.acquire().await;
    let snapshot = Some(snapshot.clone()).filter(|snapshot| !snapshot.is_stale())?;
    tokio::task::spawn_blocking(move || work(&snapshot)).await.ok()?
}

fn judge(snapshot: &Snapshot) -> Option<LlvmState> {
    let (document, started) = (&snapshot.document, Instant::now());
    let outcome = llvm_verifier::verify_document(document, snapshot.llvm());
    memory::release_after(document.end().into());
    let (verdict, state) = match outcome {
        Ok(mut verdict) => match verdict.unverified.take() {
            Some(gap) => (verdict, LlvmState::Unverified(gap.to_string())),
            None => (verdict, LlvmState::Ready),
        },
        Err(Failure::Cancelled) => return None,
        Err(failure @ Failure::Unavailable(_)) => {
            let notice = format!("{failure}. irlens carries on with its own checks.");
            snapshot.context.session.editor.warn_once(notice);
            (LlvmDiagnostics::default(), LlvmState::Unavailable(failure.to_string()))
        }
        Err(failure) => (LlvmDiagnostics::default(), LlvmState::Unverified(failure.to_string())),
    };
    let cost = started.elapsed();
    let overruled = diagnostics::own(snapshot).0.iter().filter(|own| verdict.overrules(own));
    let overruled: Vec<_> = overruled.map(|own| document.track(own.clone())).collect();
    let found = verdict.diagnostics.iter().map(|found| document.track(found.clone()));
    let found: Vec<_> = found.collect();
    let is_open = |pinned: &TrackedDiagnostic| {
        let earlier = document.locate(pinned);
        earlier.is_some_and(|it| verdict.leaves_open(&it) && !verdict.diagnostics.contains(&it))
    };
    update(snapshot, |findings| {
        let lists =
            [&findings.verdict, &findings.unconfirmed, &findings.overruled, &found, &overruled];
        let may_differ = lists.iter().any(|list| !list.is_empty());
        findings.unconfirmed.extend(std::mem::replace(&mut findings.verdict, found));
        findings.unconfirmed.retain(is_open);
        findings.overruled = overruled;
        findings.verdict_cost = cost;
        may_differ
    });
    Some(state)
}

/// Each with its stamp, by its start.
type Functions = BTreeMap<TextSize, (TextRange, u64)>;

fn plan(snapshot: &Snapshot) -> Option<Functions> {
    let (candidates, mut functions) = (lint::llvm_lints::candidates(&snapshot.document), None);
    update(snapshot, |findings| {
        let shown = |findings: &Findings| findings.rules.len() + findings.outdated.len();
        let before = shown(findings);
        functions = Some(findings.unseen(&snapshot.document, candidates));
        shown(findings) < before
    });
    functions
}

fn take_nearest(functions: &mut Functions, cursor: TextSize) -> Option<(TextRange, u64)> {
    let before = functions.range(..=cursor).next_back();
    let before = before.map(|(&start, (range, _))| (cursor - range.end().min(cursor), start));
    let after = functions.range(cursor..).next().map(|(&start, _)| (start - cursor, start));
    let (_, start) = before.into_iter().chain(after).min()?;
    functions.remove(&start)
}

fn run_rules(snapshot: &Snapshot, function: TextRange, stamp: u64) -> Option<()> {
    let document = &snapshot.document;
    let found = match lint::llvm_lints::run(document, function, snapshot.llvm()) {
        Err(Failure::Cancelled) => return None,
        Err(Failure::Unavailable(_) | Failure::Killed(_)) => return Some(()),
        // A function that LLVM cannot take is not tried again until it changes.
        outcome => outcome.unwrap_or_default().diagnostics,
    };
    let found: Vec<_> = found.into_iter().map(|diagnostic| document.track(diagnostic)).collect();
    update(snapshot, |findings| {
        let had_some = findings.outdated.remove(&function.start()).is_some();
        if found.is_empty() {
            findings.clean.insert(stamp);
            return had_some;
        }
        findings.rules.insert(stamp, found);
        true
    });
    Some(())
}

fn set_state(snapshot: &Snapshot, state: LlvmState) {
    update(snapshot, |findings| {
        let before = std::mem::replace(&mut findings.state, state);
        [&before, &findings.state].iter().any(|state| matches!(state, LlvmState::Unverified(_)))
    });
    status::report(snapshot);
}

/// `change` returns whether the diagnostics may now differ. A stale answer is dropped.
fn update(snapshot: &Snapshot, change: impl FnOnce(&mut Findings) -> bool) {
    let (session, file) = (&snapshot.context.session, &snapshot.file);
    file.if_current(&snapshot.revision, || {
        if change(&mut file.findings.lock()) {
            file.publisher.ring(&session.activity);
            diagnostics::invite_pull(session);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_taken_outwards_from_the_cursor() {
        let ranges = [(0, 10), (20, 90), (95, 100), (300, 310)];
        let function = |(start, end): (u32, u32)| {
            (start.into(), (TextRange::new(start.into(), end.into()), start.into()))
        };
        let mut functions: Functions = ranges.map(function).into();
        let order = std::iter::from_fn(|| take_nearest(&mut functions, 85.into()));
        assert_eq!(order.map(|(_, stamp)| stamp).collect::<Vec<_>>(), [20, 95, 0, 300]);
    }
}
