//! Waits a moment for slow work, and lets it finish in the background.

use std::any::{Any, TypeId};
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::{Condvar, Mutex};
use syntax::TextRange;

use super::context::Context;
use super::snapshot::Snapshot;
use crate::workers::Priority;

/// Both count from the start of the request, so that waits do not add up.
const PATIENCE: Duration = Duration::from_millis(300);
const GLANCE: Duration = Duration::from_millis(10);
const RESULTS_KEPT: NonZeroUsize = NonZeroUsize::new(4096).unwrap();

/// What has been asked of one version of a document.
pub struct Jobs(Mutex<LruCache<Key, Arc<Job>>>);

type Key = (&'static str, TextRange, TypeId);

#[derive(Default)]
struct Job {
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Default)]
enum State {
    #[default]
    Running,
    /// Still running, and someone was answered without it.
    Missed,
    /// Empty after a panic, or when the version was superseded.
    Done(Option<Box<dyn Any + Send>>),
}

impl Default for Jobs {
    fn default() -> Self {
        Self(Mutex::new(LruCache::sparse(RESULTS_KEPT)))
    }
}

impl Snapshot {
    /// The result of `work`, if it comes soon. If not, hover names `what` as pending (as in
    /// "LLVM is still working on known bits"), and hints and lenses are refreshed once it is there.
    ///
    /// The work runs once for each `what` and `range` of a version, and an edit cancels it.
    pub fn briefly<T: Clone + Send + 'static>(
        &self,
        what: &'static str,
        range: TextRange,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Option<T> {
        self.wait_for(what, range, Priority::Interactive, PATIENCE, work)
    }

    /// [`Self::briefly`] for work that is seldom quick, such as compiling: it has a low priority,
    /// and the wait is only long enough for a cached answer.
    pub fn eventually<T: Clone + Send + 'static>(
        &self,
        what: &'static str,
        range: TextRange,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Option<T> {
        self.wait_for(what, range, Priority::Background, GLANCE, work)
    }

    fn wait_for<T: Clone + Send + 'static>(
        &self,
        what: &'static str,
        range: TextRange,
        priority: Priority,
        patience: Duration,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Option<T> {
        let key = (what, range, TypeId::of::<T>());
        let start = || self.start(priority, |snapshot| Box::new(work(snapshot)));
        let job = self.revision.jobs.0.lock().get_or_insert(key, start).clone();
        let result = job.wait(self.context.started + patience);
        if result.is_none() {
            self.context.pending.lock().push(what);
        }
        result
    }

    fn start(
        &self,
        priority: Priority,
        work: impl FnOnce(&Snapshot) -> Box<dyn Any + Send> + Send + 'static,
    ) -> Arc<Job> {
        let session = self.context.session.clone();
        let context = Context::new(session.clone(), priority, self.revision.superseded.clone());
        let snapshot = Self { context, ..self.clone() };
        let (job, busy) = (Arc::new(Job::default()), session.activity.begin());
        let handle = job.clone();
        tokio::spawn(async move {
            let _turn = match priority {
                Priority::Interactive => session.turns.brief_jobs.acquire().await,
                Priority::Background => session.turns.slow_jobs.acquire().await,
            };
            let run = move || {
                let work = AssertUnwindSafe(|| (!snapshot.is_stale()).then(|| work(&snapshot)));
                let result = panic::catch_unwind(work).ok().flatten();
                let result = result.filter(|_| !snapshot.is_stale());
                if job.finish(result) {
                    snapshot.context.refresh();
                }
            };
            let _ = tokio::task::spawn_blocking(run).await;
            drop(busy);
        });
        handle
    }
}

impl Job {
    fn wait<T: Clone + 'static>(&self, deadline: Instant) -> Option<T> {
        let mut state = self.state.lock();
        self.finished.wait_while_until(
            &mut state,
            |state| !matches!(state, State::Done(_)),
            deadline,
        );
        if let State::Done(result) = &*state {
            return result.as_ref()?.downcast_ref().cloned();
        }
        *state = State::Missed;
        None
    }

    /// Returns whether the result is news to the editor.
    fn finish(&self, result: Option<Box<dyn Any + Send>>) -> bool {
        let mut state = self.state.lock();
        let is_news = result.is_some() && matches!(*state, State::Missed);
        *state = State::Done(result);
        self.finished.notify_all();
        is_news
    }
}
