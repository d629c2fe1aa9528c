//! Waits a moment for slow work, and lets it finish in the background.

use std::any::{Any, TypeId};
use std::panic::{
    AssertUnwindSafe, {self},
};
use std::sync::Arc;
use std::time::Duration;

use syntax::TextRange;

use crate::lsp::state::{DeferredResult, Snapshot};
use crate::workers::Priority;

// Both count from the start of the request, so that waits do not add up.
const INTERACTIVE_TIMEOUT: Duration = Duration::from_millis(300);
const BACKGROUND_TIMEOUT: Duration = Duration::from_millis(10);

/// The result of `work`, if it comes soon. If not, hover names `what` as pending (as in "LLVM is
/// still working on known bits"), and hints and lenses are refreshed once the result is there.
///
/// The work runs once for each `what` and `range` of a version, and an edit cancels it.
pub fn interactive<T: Clone + Send + 'static>(
    snapshot: &Snapshot,
    what: &'static str,
    range: TextRange,
    work: impl FnOnce(&Snapshot) -> T + Send + 'static,
) -> Option<T> {
    run(snapshot, Priority::Interactive, what, range, work)
}

/// [`interactive`] for work that is seldom quick, such as compiling: it has a low priority, and
/// the wait is only long enough for a cached response.
pub fn background<T: Clone + Send + 'static>(
    snapshot: &Snapshot,
    what: &'static str,
    range: TextRange,
    work: impl FnOnce(&Snapshot) -> T + Send + 'static,
) -> Option<T> {
    run(snapshot, Priority::Background, what, range, work)
}

fn run<T: Clone + Send + 'static>(
    snapshot: &Snapshot,
    priority: Priority,
    what: &'static str,
    range: TextRange,
    work: impl FnOnce(&Snapshot) -> T + Send + 'static,
) -> Option<T> {
    let timeout = match priority {
        Priority::Interactive => INTERACTIVE_TIMEOUT,
        Priority::Background => BACKGROUND_TIMEOUT,
    };
    let start = || start(snapshot, priority, |snapshot| Box::new(work(snapshot)));
    let deferred = snapshot.revision.deferred.get_or_start((what, range, TypeId::of::<T>()), start);
    let result = deferred.wait(snapshot.context.started + timeout);
    if result.is_none() {
        snapshot.context.pending.lock().push(what);
    }
    result
}

fn start(
    snapshot: &Snapshot,
    priority: Priority,
    work: impl FnOnce(&Snapshot) -> Box<dyn Any + Send> + Send + 'static,
) -> Arc<DeferredResult> {
    let (session, deferred) = (snapshot.context.session.clone(), Arc::<DeferredResult>::default());
    let job = Snapshot::for_job(
        session.clone(),
        snapshot.file.clone(),
        snapshot.revision.clone(),
        priority,
    );
    let handle = deferred.clone();
    snapshot.context.session.tasks.spawn(async move {
        let _permit = match priority {
            Priority::Interactive => session.limits.interactive_jobs.acquire().await,
            Priority::Background => session.limits.background_jobs.acquire().await,
        };
        let run = move || {
            let work = AssertUnwindSafe(|| (!job.is_stale()).then(|| work(&job)));
            let result = panic::catch_unwind(work).ok().flatten();
            if deferred.finish(result.filter(|_| !job.is_stale())) {
                job.context.session.editor.refresh();
            }
        };
        let _ = tokio::task::spawn_blocking(run).await;
    });
    handle
}
