//! The pool of processes in which LLVM runs.

mod cache;
mod death;
mod limits;
mod process;

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cache::Cache;
use limits::Limits;
use parking_lot::{Condvar, Mutex};
use process::Worker;
use protocol::request::{EncodedRequest, Failure, Llvm, Reuse};

/// How often a waiting caller looks at its cancellation.
const GLANCE: Duration = Duration::from_millis(20);

/// How long a failure to start a worker stands before the next try.
const START_PAUSE: Duration = Duration::from_secs(2);

/// Workers start when first needed, and end with the last clone of the pool or of a handle.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

/// Each has workers of its own, so background work never delays what a user waits on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Interactive,
    Background,
}

/// Stops the requests of every handle that holds a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// Asks the pool on behalf of one job.
#[derive(Clone)]
pub struct Handle {
    pool: Pool,
    priority: Priority,
    cancellation: Cancellation,
}

struct Shared {
    limits: Result<Limits, Failure>,
    cores: usize,
    state: Mutex<State>,
    freed: Condvar,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct State {
    idle: Vec<Worker>,
    /// By priority.
    busy: [usize; 2],
    failed_start: Option<(Instant, Failure)>,
}

/// The right to keep one worker busy.
struct Seat<'a>(&'a Shared, Priority);

impl Default for Pool {
    fn default() -> Self {
        Self::new()
    }
}

impl Pool {
    pub fn new() -> Self {
        Self(Arc::new(Shared {
            limits: Limits::from_environment(),
            cores: std::thread::available_parallelism().map_or(1, NonZero::get),
            state: Mutex::default(),
            freed: Condvar::new(),
            cache: Mutex::default(),
        }))
    }

    pub fn handle(&self, priority: Priority, cancellation: Cancellation) -> Handle {
        Handle { pool: self.clone(), priority, cancellation }
    }
}

/// For a command: every core, and no cancellation.
impl Llvm for Pool {
    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        self.0.exchange(request, Priority::Background, &Cancellation::default())
    }
}

impl Llvm for Handle {
    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        self.pool.0.exchange(request, self.priority, &self.cancellation)
    }
}

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Shared {
    fn exchange(
        &self,
        request: EncodedRequest,
        priority: Priority,
        cancellation: &Cancellation,
    ) -> Result<Arc<[u8]>, Failure> {
        let key = (request.reuse == Reuse::Response).then(|| cache::key(&request));
        let cached = || key.and_then(|key| self.cache.lock().get(key));
        if let Some(outcome) = cached() {
            return outcome;
        }
        let _seat = self.seat(priority, cancellation)?;
        // Whoever held the seat may have asked the same.
        if let Some(outcome) = cached() {
            return outcome;
        }
        let reusable = request.reuse != Reuse::Nothing;
        let mut worker = self.worker()?;
        let outcome = worker.ask(request, cancellation);
        if let Some(key) = key {
            self.cache.lock().insert(key, &outcome);
        }
        if reusable && worker.is_fit() {
            self.state.lock().idle.push(worker);
        }
        outcome
    }

    fn seat(&self, priority: Priority, cancellation: &Cancellation) -> Result<Seat<'_>, Failure> {
        let seats = match priority {
            // One long compilation must leave room for a hover.
            Priority::Interactive => self.cores.max(3),
            Priority::Background => self.cores,
        };
        let mut state = self.state.lock();
        while !cancellation.is_cancelled() {
            if state.busy[priority as usize] < seats {
                state.busy[priority as usize] += 1;
                return Ok(Seat(self, priority));
            }
            self.freed.wait_for(&mut state, GLANCE);
        }
        Err(Failure::Cancelled)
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
            && time.elapsed() < START_PAUSE
        {
            return Err(failure.clone());
        }
        drop(state);
        Worker::start(self.limits.clone()?).inspect_err(|failure| {
            self.state.lock().failed_start = Some((Instant::now(), failure.clone()));
        })
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.state.lock().busy[self.1 as usize] -= 1;
        self.0.freed.notify_all();
    }
}
