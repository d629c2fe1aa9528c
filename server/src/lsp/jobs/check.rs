//! Runs LLVM's stages of a check whenever typing pauses.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use document::Diagnostic;
use lint::check::{Candidate, FunctionQueue, Verification};
use lint::llvm_verifier::verify_function;
use protocol::request::Failure;
use tokio::sync::mpsc::Receiver;
use tokio::time::sleep;

use crate::lsp::memory;
use crate::lsp::state::{Busy, CheckState, LlvmState, OpenFile, Session, Snapshot};
use crate::workers::Priority;

// LLVM starts once typing has paused for as long as its last verification took, within these
// bounds.
const MIN_PAUSE: Duration = Duration::from_millis(50);
const MAX_PAUSE: Duration = Duration::from_secs(10);
/// Where the pause is longer than the least, the edited function is verified alone after this one.
const FUNCTION_PAUSE: Duration = Duration::from_millis(10);
/// About what `llvm-as` takes for a byte. A verification that was cached, or cut short by a
/// half-typed line, says little about the next one.
const COST_PER_BYTE: Duration = Duration::from_nanos(30);
/// How long typing must pause before the findings that LLVM could not confirm go.
const UNCONFIRMED_TIMEOUT: Duration = Duration::from_secs(2);

/// Checks the file after each series of edits, until it is closed.
pub(super) async fn keep_checking(
    session: Arc<Session>,
    file: Weak<OpenFile>,
    mut edits: Receiver<Busy>,
) {
    while let Some(_busy) = edits.recv().await
        && let Some(file) = file.upgrade()
    {
        let revision = file.revision();
        let snapshot = Snapshot::for_job(session.clone(), file, revision, Priority::Background);
        snapshot.revision.superseded.run_until_cancelled(check_after_pauses(&snapshot)).await;
    }
}

async fn check_after_pauses(snapshot: &Snapshot) {
    let pause = pause(&snapshot.file);
    if pause > MIN_PAUSE {
        sleep(FUNCTION_PAUSE).await;
        step(snapshot, verify_edited_function).await;
    }
    sleep(pause).await;
    check(snapshot).await;
    if snapshot.file.check.lock().findings.has_unconfirmed() {
        sleep(UNCONFIRMED_TIMEOUT).await;
        update(snapshot, |check| check.findings.drop_unconfirmed());
    }
}

fn verify_edited_function(snapshot: &Snapshot) {
    let errors = verify_function(&snapshot.document, snapshot.file.cursor(), snapshot.llvm());
    update(snapshot, |check| check.findings.record_errors(&snapshot.document, errors));
}

fn pause(file: &OpenFile) -> Duration {
    let estimate = COST_PER_BYTE * u32::from(file.revision().document.end());
    file.check.lock().verification_time.max(estimate).clamp(MIN_PAUSE, MAX_PAUSE)
}

async fn check(snapshot: &Snapshot) {
    set_state(snapshot, LlvmState::Working);
    let before = gains(snapshot);
    let state = run_stages(snapshot).await.unwrap_or_else(|| {
        // A step panicked, or else this version is superseded and no update of it counts.
        update(snapshot, |check| {
            *check = CheckState::default();
            true
        });
        LlvmState::Unverified(
            "irlens met a bug of its own, and the server's log has details".into(),
        )
    });
    update(snapshot, |check| check.findings.drop_outdated());
    set_state(snapshot, state);
    if gains(snapshot) != before {
        snapshot.context.session.editor.refresh();
    }
}

/// The findings with figures, which inlay hints show too.
fn gains(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let findings = snapshot.file.check.lock().findings.merge(&snapshot.document, Vec::new());
    findings.into_iter().filter(|found| !found.metrics.is_empty()).collect()
}

async fn run_stages(snapshot: &Snapshot) -> Option<LlvmState> {
    let verification = step(snapshot, verify).await?;
    let mut queue = step(snapshot, plan).await?;
    while verification.allows_llvm_lints()
        && let Some(function) = queue.take_nearest(snapshot.file.cursor())
    {
        step(snapshot, move |snapshot| lint(snapshot, function)).await?;
    }
    Some(match verification.unverified() {
        None => LlvmState::Ready,
        Some(failure @ Failure::Unavailable(_)) => LlvmState::Unavailable(failure.to_string()),
        Some(failure) => LlvmState::Unverified(failure.to_string()),
    })
}

/// Runs `work` unless the version is superseded. Each step takes a permit anew, so that a large
/// file does not hold up the others.
async fn step<T: Send + 'static>(
    snapshot: &Snapshot,
    work: impl FnOnce(&Snapshot) -> T + Send + 'static,
) -> Option<T> {
    let _permit = snapshot.context.session.limits.checks.acquire().await;
    let snapshot = Some(snapshot.clone()).filter(|snapshot| !snapshot.is_stale())?;
    tokio::task::spawn_blocking(move || work(&snapshot)).await.ok()
}

fn verify(snapshot: &Snapshot) -> Verification {
    let (document, started) = (&snapshot.document, Instant::now());
    let verification = Verification::run(document, snapshot.llvm());
    memory::release_after(document.end().into());
    match verification.unverified() {
        Some(Failure::Cancelled) => return verification,
        Some(failure @ Failure::Unavailable(_)) => {
            let notice = format!("{failure}. irlens carries on with its own checks.");
            snapshot.context.session.editor.warn_once(notice);
        }
        _ => {}
    }
    let (elapsed, (own, _)) = (started.elapsed(), snapshot.own_diagnostics());
    update(snapshot, |check| {
        check.verification_time = elapsed;
        check.findings.record_verification(document, own, &verification)
    });
    verification
}

fn plan(snapshot: &Snapshot) -> FunctionQueue {
    let (candidates, mut queue) = (Candidate::all(&snapshot.document), FunctionQueue::default());
    update(snapshot, |check| {
        let may_differ;
        (queue, may_differ) = check.findings.plan(&snapshot.document, candidates);
        may_differ
    });
    queue
}

fn lint(snapshot: &Snapshot, function: Candidate) {
    let result = function.lint(&snapshot.document, snapshot.llvm());
    update(snapshot, |check| check.findings.record_lints(&snapshot.document, function, result));
}

fn set_state(snapshot: &Snapshot, state: LlvmState) {
    update(snapshot, |check| {
        let before = std::mem::replace(&mut check.llvm, state);
        [&before, &check.llvm].iter().any(|state| matches!(state, LlvmState::Unverified(_)))
    });
    snapshot.report_status();
}

/// Runs `change`, which returns whether the diagnostics may differ, unless the version is stale.
fn update(snapshot: &Snapshot, change: impl FnOnce(&mut CheckState) -> bool) {
    let (session, file) = (&snapshot.context.session, &snapshot.file);
    file.if_current(&snapshot.revision, || {
        if change(&mut file.check.lock()) {
            file.publisher.wake(&session.tasks);
            session.editor.refresh_diagnostics();
        }
    });
}
