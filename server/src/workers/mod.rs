//! The pool of processes in which LLVM runs.

mod cache;
mod exit_status;
mod limits;
mod user_build;
mod worker;

use std::env;
use std::num::NonZero;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cache::Cache;
use document::UserLlvm;
use futures::executor::block_on;
use limits::Limits;
use parking_lot::{Condvar, Mutex};
use protocol::gpu::AssemblePtx;
use protocol::request::{EncodedRequest, Failure, INSTALL_PROGRAMS, Llvm, Request, Reuse};
use syntax::Release;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio_util::sync::CancellationToken;
use user_build::Job;
pub use user_build::UserBuild;
use worker::Worker;

use crate::files;

/// How long a failure to start a worker stands before the next try.
const RESTART_DELAY: Duration = Duration::from_secs(2);

/// About what it takes to start a worker, and so how long it pays to wait for one that is busy.
const START_TIME: Duration = Duration::from_millis(40);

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
    /// Whether every request goes to a worker, though the user has named a build.
    is_linked_only: bool,
}

struct Shared {
    user_build: OnceLock<UserBuild>,
    ptxas: OnceLock<Option<UserBuild>>,
    limits: Result<Limits, Failure>,
    /// Permits to keep a worker busy, for each priority.
    interactive: Semaphore,
    background: Semaphore,
    state: Mutex<State>,
    /// How long a request waits for a busy worker before another is started.
    patience: Duration,
    released: Condvar,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct State {
    idle: Vec<Worker>,
    busy: usize,
    failed_start: Option<(Instant, Failure)>,
}

impl Pool {
    /// A pool for a command, which keeps every core busy.
    pub fn new() -> Self {
        Self::with_patience(Duration::ZERO)
    }

    /// A pool for a server, whose short requests take turns in one worker.
    pub fn frugal() -> Self {
        Self::with_patience(START_TIME)
    }

    fn with_patience(patience: Duration) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self(Arc::new(Shared {
            user_build: OnceLock::new(),
            ptxas: OnceLock::new(),
            limits: Limits::from_environment(),
            // One long compilation must leave room for a hover.
            interactive: Semaphore::new(cores.max(3)),
            background: Semaphore::new(cores),
            state: Mutex::default(),
            patience,
            released: Condvar::new(),
            cache: Mutex::default(),
        }))
    }

    pub fn handle(&self, priority: Priority, cancellation: CancellationToken) -> Handle {
        Handle { pool: self.clone(), priority, cancellation, is_linked_only: false }
    }

    /// Hands what they can do to the programs in `folder`, or else in the one that
    /// `IRLENS_LLVM_BIN` names. Only the first call counts.
    pub fn use_build(&self, folder: Option<&Path>) {
        if let Some(build) = UserBuild::named(folder) {
            self.0.user_build.get_or_init(|| build);
        }
    }

    /// NVIDIA's assembler. The first call chooses it, and prefers the one that it names.
    pub fn ptxas(&self, named: Option<&Path>) -> Option<&UserBuild> {
        self.0.ptxas.get_or_init(|| UserBuild::of_ptxas(named)).as_ref()
    }

    /// The user's build, or else the installed programs of the linked release.
    pub fn programs(&self) -> Option<&UserBuild> {
        self.0.user_build.get().or_else(|| UserBuild::installed())
    }

    /// The time limit that the environment sets for every request.
    pub fn time_limit(&self) -> Result<Option<Duration>, Failure> {
        Ok(self.0.limits.clone()?.time)
    }

    /// The bytes of memory that one process may take.
    pub fn memory_limit(&self) -> Result<u64, Failure> {
        Ok(self.0.limits.clone()?.memory)
    }

    /// A text that changes with anything in the toolchain that could change a response.
    pub fn identity(&self) -> String {
        let worker = worker::executable().ok().map(|path| (files::stamp(&path), path));
        // The worker may load LLVM as a shared library, and installing another renews this file.
        let libraries = (files::stamp("/etc/ld.so.cache".as_ref()), env::var_os("LD_LIBRARY_PATH"));
        let programs =
            Vec::from_iter(UserBuild::places().filter_map(|it| files::stamp(&it.join("opt"))));
        let ptxas = self.ptxas(None).map(|it| it.stamp_of("ptxas"));
        format!("{:?}", (worker, libraries, programs, ptxas, &self.0.limits))
    }

    /// The user's build as it is now, if there is one.
    pub fn user_llvm(&self) -> Result<Option<UserLlvm>, Failure> {
        self.0.user_build.get().map(UserBuild::identify).transpose()
    }
}

impl Handle {
    pub fn linked_only(&self) -> Self {
        Self { is_linked_only: true, ..self.clone() }
    }
}

/// The pool as a command uses it: every core, and no cancellation.
impl Llvm for Pool {
    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        self.handle(Priority::Background, CancellationToken::new()).exchange(request)
    }

    fn has_programs(&self) -> bool {
        self.programs().is_some()
    }

    fn has_ptxas(&self) -> bool {
        self.ptxas(None).is_some()
    }
}

impl Llvm for Handle {
    fn has_programs(&self) -> bool {
        !self.is_linked_only && self.pool.has_programs()
    }

    fn has_ptxas(&self) -> bool {
        self.pool.has_ptxas()
    }

    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        let (shared, Self { priority, cancellation, .. }) = (&self.pool.0, self);
        let missing =
            || Failure::Refused(format!("this needs `opt` and `llc`; {INSTALL_PROGRAMS}"));
        let ptxas = (request.name == AssemblePtx::NAME).then(|| self.pool.ptxas(None)).flatten();
        let build = match ptxas.or(shared.user_build.get()) {
            _ if self.is_linked_only => return shared.exchange(request, *priority, cancellation),
            Some(build) => build,
            None if request.needs_programs => UserBuild::installed().ok_or_else(missing)?,
            None => return shared.exchange(request, *priority, cancellation),
        };
        let UserLlvm { release, stamp } = match ptxas {
            Some(_) => UserLlvm { release: Release::LINKED, stamp: build.stamp_of("ptxas")? },
            None => build.identify()?,
        };
        let limits = shared.limits.clone()?;
        let key = (request.reuse == Reuse::Response).then(|| cache::key(&request, stamp));
        if let Some(result) = key.and_then(|key| shared.cache.lock().get(key)) {
            return result;
        }
        let (linked, acquire) = (&self.linked_only(), &|| shared.acquire(*priority, cancellation));
        let time_limit = limits.time.unwrap_or(request.time_limit);
        let job = Job {
            build,
            release,
            linked,
            acquire,
            cancellation,
            time_limit,
            memory: limits.memory,
        };
        let result = job.respond(request);
        key.inspect(|&key| shared.cache.lock().insert(key, &result));
        result
    }
}

impl Shared {
    fn exchange(
        &self,
        request: EncodedRequest,
        priority: Priority,
        cancellation: &CancellationToken,
    ) -> Result<Arc<[u8]>, Failure> {
        let key = (request.reuse == Reuse::Response).then(|| cache::key(&request, 0));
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
        let mut worker = self.worker().inspect_err(|_| self.release(None))?;
        let result = worker.exchange(request, cancellation);
        if let Some(key) = key {
            self.cache.lock().insert(key, &result);
        }
        self.release(Some(worker).filter(|worker| reusable && worker.is_reusable()));
        result
    }

    /// Ends the turn that [`Self::worker`] began.
    fn release(&self, worker: Option<Worker>) {
        let mut state = self.state.lock();
        state.busy -= 1;
        state.idle.extend(worker);
        self.released.notify_all();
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
        self.released.wait_while_for(
            &mut state,
            |it| it.idle.is_empty() && it.busy > 0,
            self.patience,
        );
        state.busy += 1;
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
