//! The pool of processes in which LLVM runs.

mod cache;
mod exit_status;
mod limits;
mod worker;

use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cache::Cache;
use futures::executor::block_on;
use limits::Limits;
use parking_lot::Mutex;
use protocol::request::{EncodedRequest, Failure, Llvm, Reuse};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio_util::sync::CancellationToken;
use worker::Worker;

/// How long a failure to start a worker stands before the next try.
const RESTART_DELAY: Duration = Duration::from_secs(2);

/// A pool whose workers start when first needed, and end with its last clone or handle.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

/// A request's priority. Each has its own permits, so background work never delays the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Interactive,
    Background,
}

/// The pool as one job uses it, with that job's priority and cancellation.
#[derive(Clone)]
pub struct Handle {
    pool: Pool,
    priority: Priority,
    cancellation: CancellationToken,
}

struct Shared {
    limits: Result<Limits, Failure>,
    /// Permits to keep a worker busy, for each priority.
    interactive: Semaphore,
    background: Semaphore,
    state: Mutex<State>,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct State {
    idle: Vec<Worker>,
    failed_start: Option<(Instant, Failure)>,
}

impl Pool {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self(Arc::new(Shared {
            limits: Limits::from_environment(),
            // One long compilation must leave room for a hover.
            interactive: Semaphore::new(cores.max(3)),
            background: Semaphore::new(cores),
            state: Mutex::default(),
            cache: Mutex::default(),
        }))
    }

    pub fn handle(&self, priority: Priority, cancellation: CancellationToken) -> Handle {
        Handle { pool: self.clone(), priority, cancellation }
    }
}

/// The pool as a command uses it: every core, and no cancellation.
impl Llvm for Pool {
    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        self.0.exchange(request, Priority::Background, &CancellationToken::new())
    }
}

impl Llvm for Handle {
    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        self.pool.0.exchange(request, self.priority, &self.cancellation)
    }
}

impl Shared {
    fn exchange(
        &self,
        request: EncodedRequest,
        priority: Priority,
        cancellation: &CancellationToken,
    ) -> Result<Arc<[u8]>, Failure> {
        let key = (request.reuse == Reuse::Response).then(|| cache::key(&request));
        let cached = || key.and_then(|key| self.cache.lock().get(key));
        if let Some(result) = cached() {
            return result;
        }
        let _permit = self.acquire(priority, cancellation)?;
        // Whoever held the permit may have made the same request.
        if let Some(result) = cached() {
            return result;
        }
        let reusable = request.reuse != Reuse::Nothing;
        let mut worker = self.worker()?;
        let result = worker.exchange(request, cancellation);
        if let Some(key) = key {
            self.cache.lock().insert(key, &result);
        }
        if reusable && worker.is_reusable() {
            self.state.lock().idle.push(worker);
        }
        result
    }

    fn acquire(
        &self,
        priority: Priority,
        cancellation: &CancellationToken,
    ) -> Result<SemaphorePermit<'_>, Failure> {
        let permits = match priority {
            Priority::Interactive => &self.interactive,
            Priority::Background => &self.background,
        };
        let permit = block_on(cancellation.run_until_cancelled(permits.acquire()));
        permit.and_then(Result::ok).ok_or(Failure::Cancelled)
    }

    /// The worker that was used last, as its caches are warm, or a new one.
    fn worker(&self) -> Result<Worker, Failure> {
        let mut state = self.state.lock();
        while let Some(mut worker) = state.idle.pop() {
            if worker.is_alive() {
                return Ok(worker);
            }
        }
        if let Some((time, failure)) = &state.failed_start
            && time.elapsed() < RESTART_DELAY
        {
            return Err(failure.clone());
        }
        drop(state);
        Worker::start(self.limits.clone()?).inspect_err(|failure| {
            self.state.lock().failed_start = Some((Instant::now(), failure.clone()));
        })
    }
}
