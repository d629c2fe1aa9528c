//! The results of slow work on one version of a document.

use std::any::{Any, TypeId};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Instant;

use lru::LruCache;
use parking_lot::{Condvar, Mutex};
use syntax::TextRange;

const MAX_RESULTS: NonZeroUsize = NonZeroUsize::new(4096).unwrap();

/// What has been asked of one version of a document.
pub struct DeferredResults(Mutex<LruCache<Key, Arc<DeferredResult>>>);

/// The name of the work, the range that it is about, and the type of its result.
type Key = (&'static str, TextRange, TypeId);

/// The result of work that may still be running.
#[derive(Default)]
pub struct DeferredResult {
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Default)]
enum State {
    #[default]
    Running,
    /// Still running, and a response went out without the result.
    Missed,
    /// The result, which is absent after a panic, or when the version was superseded.
    Done(Option<Box<dyn Any + Send>>),
}

impl Default for DeferredResults {
    fn default() -> Self {
        Self(Mutex::new(LruCache::sparse(MAX_RESULTS)))
    }
}

impl DeferredResults {
    /// The result for `key`. The first call for a key has `start` begin the work.
    pub fn get_or_start(
        &self,
        key: Key,
        start: impl FnOnce() -> Arc<DeferredResult>,
    ) -> Arc<DeferredResult> {
        self.0.lock().get_or_insert(key, start).clone()
    }
}

impl DeferredResult {
    /// The result, if the work is done by `deadline`.
    pub fn wait<T: Clone + 'static>(&self, deadline: Instant) -> Option<T> {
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

    /// Stores the result, and returns whether it is news to the editor.
    pub fn finish(&self, result: Option<Box<dyn Any + Send>>) -> bool {
        let mut state = self.state.lock();
        let is_news = result.is_some() && matches!(*state, State::Missed);
        *state = State::Done(result);
        self.finished.notify_all();
        is_news
    }
}
