//! One worker process, and the exchange of a request and its response.

use std::env;
use std::io::{
    ErrorKind, IoSlice, Read, Write, {self},
};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::framing::{Frame, Tag};
use protocol::request::{EncodedRequest, Failure};
use rustix::event::{PollFd, PollFlags};
use tokio_util::sync::CancellationToken;

use super::exit_status;
use super::limits::{
    Limits, MAX_LOG_BYTES, MAX_RESPONSE_BYTES, {self},
};
use crate::process::Process;

/// mimalloc's arenas count toward the limit on memory and never shrink, so they are small and hold
/// no large block. The worker cannot set this itself, as LLVM allocates before `main`.
const ALLOCATOR_OPTIONS: [(&str, &str); 2] =
    [("MIMALLOC_ARENA_RESERVE", "64MiB"), ("MIMALLOC_ARENA_MAX_OBJECT_SIZE", "16MiB")];

const EXECUTABLE: &str = "irlens-llvm";
/// The version and a hash of the sources, from `build.rs`. A worker must greet with the same.
const BUILD: &str = env!("IRLENS_BUILD");
const MAX_BUILD_LENGTH: usize = 64;
const START_TIMEOUT: Duration = Duration::from_secs(30);

/// How long a cancelled request may run on: about what a new worker takes to become useful.
const CANCELLATION_GRACE: Duration = Duration::from_millis(100);

/// A worker process, which is killed when dropped.
pub(super) struct Worker {
    process: Process,
    channel: UnixStream,
    limits: Limits,
    is_reusable: bool,
}

/// When to stop waiting.
struct Deadline<'a> {
    start: Instant,
    limit: Duration,
    cancellation: &'a CancellationToken,
    cancelled: Option<Instant>,
}

impl Worker {
    /// Starts a worker. One that is killed before it greets says nothing of the next, so tries
    /// twice.
    pub(super) fn start(limits: Limits) -> Result<Self, Failure> {
        match Self::start_once(limits) {
            Err(Failure::Killed(_)) => Self::start_once(limits).map_err(|failure| match failure {
                Failure::Killed(signal) => Failure::Unavailable(format!(
                    "`{EXECUTABLE}` does not start: it was killed twice, by {signal}"
                )),
                failure => failure,
            }),
            result => result,
        }
    }

    fn start_once(limits: Limits) -> Result<Self, Failure> {
        let path = executable().map_err(|error| {
            Failure::Unavailable(format!("cannot tell where `{EXECUTABLE}` is: {error}"))
        })?;
        let unavailable = |reason| Failure::Unavailable(format!("`{}` {reason}", path.display()));
        // The folder is removed once the worker has started in it. No file can be made there
        // then, and nothing is left behind however either process ends.
        let scratch = tempfile::Builder::new().prefix("irlens-").tempdir();
        let scratch =
            scratch.map_err(|error| unavailable(format!("needs an empty folder: {error}")))?;
        let mut worker = Self::spawn(&path, scratch.path(), limits).map_err(|error| {
            unavailable(if path.exists() {
                format!("does not start: {error}")
            } else {
                "is missing; install it, or set IRLENS_LLVM to its path".into()
            })
        })?;
        match worker.receive(&mut Deadline::new(START_TIMEOUT, &CancellationToken::new())) {
            Ok((Tag::Greeting, build)) if build == BUILD.as_bytes() => Ok(worker),
            Ok((Tag::Greeting, build)) => Err(unavailable(format!(
                "is of another build ({}) than irlens ({BUILD}); install the two together",
                build[..build.len().min(MAX_BUILD_LENGTH)].escape_ascii()
            ))),
            Ok(_) => Err(unavailable(format!("is not the worker of irlens {BUILD}"))),
            Err(failure @ Failure::Killed(_)) => Err(failure),
            Err(Failure::Crash(message)) => Err(unavailable(format!("does not start: {message}"))),
            Err(failure) => Err(unavailable(format!("does not start: {failure}"))),
        }
    }

    fn spawn(path: &Path, scratch: &Path, limits: Limits) -> io::Result<Self> {
        let (channel, far_end) = UnixStream::pair()?;
        channel.set_nonblocking(true)?;
        let mut command = Command::new(path);
        command.arg(limits.memory.to_string()).current_dir(scratch).stdin(OwnedFd::from(far_end));
        command.envs(ALLOCATOR_OPTIONS);
        Ok(Self { process: Process::spawn(command)?, channel, limits, is_reusable: true })
    }

    pub(super) fn exchange(
        &mut self,
        request: EncodedRequest,
        cancellation: &CancellationToken,
    ) -> Result<Arc<[u8]>, Failure> {
        let limit = self.limits.time.unwrap_or(request.time_limit);
        let mut deadline = Deadline::new(limit, cancellation);
        self.is_reusable = false;
        self.process.clear_log();
        self.send(request, &mut deadline)?;
        let (tag, response) = self.receive(&mut deadline)?;
        self.is_reusable = tag == Tag::Response;
        match tag {
            Tag::Response | Tag::LastResponse => Ok(response.into()),
            _ => Err(Failure::Unavailable(format!(
                "`irlens` and `{EXECUTABLE}` are of different builds"
            ))),
        }
    }

    /// Whether the worker may take another request.
    pub(super) fn is_reusable(&self) -> bool {
        self.is_reusable
    }

    /// Whether an idle worker lives. It says nothing, so anything to read is the end of its
    /// channel.
    pub(super) fn is_alive(&mut self) -> bool {
        self.channel.read(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }

    fn send(&mut self, request: EncodedRequest, deadline: &mut Deadline) -> Result<(), Failure> {
        let name = Frame { tag: Tag::Name, length: request.name.len() }.to_bytes();
        let length = request.pieces().map(<[u8]>::len).sum();
        let payload = Frame { tag: Tag::Payload, length }.to_bytes();
        let parts = [&name, request.name.as_bytes(), &payload].into_iter().chain(request.pieces());
        let mut parts = Vec::from_iter(parts.filter(|part| !part.is_empty()).map(IoSlice::new));
        let mut rest = &mut parts[..];
        while !rest.is_empty() {
            match self.channel.write_vectored(rest) {
                Ok(count) => IoSlice::advance_slices(&mut rest, count),
                Err(error) if is_transient(&error) => self.wait(PollFlags::OUT, deadline)?,
                Err(_) => return Err(self.exit_failure()),
            }
        }
        Ok(())
    }

    fn receive(&mut self, deadline: &mut Deadline) -> Result<(Tag, Vec<u8>), Failure> {
        let mut header = [0; Frame::SIZE];
        self.fill(&mut header, deadline)?;
        let Some(Frame { tag, length }) = Frame::from_bytes(header) else {
            return Ok((Tag::NotUnderstood, Vec::new()));
        };
        if length > MAX_RESPONSE_BYTES {
            return Err(limits::too_much_output(MAX_RESPONSE_BYTES));
        }
        let mut body = vec![0; length];
        self.fill(&mut body, deadline)?;
        Ok((tag, body))
    }

    fn fill(&mut self, mut buffer: &mut [u8], deadline: &mut Deadline) -> Result<(), Failure> {
        while !buffer.is_empty() {
            match self.channel.read(buffer) {
                Ok(count @ 1..) => buffer = &mut buffer[count..],
                Err(error) if is_transient(&error) => self.wait(PollFlags::IN, deadline)?,
                Ok(0) | Err(_) => return Err(self.exit_failure()),
            }
        }
        Ok(())
    }

    /// Waits a moment for the channel, and keeps the log from filling up meanwhile.
    fn wait(&mut self, event: PollFlags, deadline: &mut Deadline) -> Result<(), Failure> {
        deadline.check()?;
        self.process.poll(Some(PollFd::new(&self.channel, event)));
        if self.process.log_length() > MAX_LOG_BYTES {
            return Err(limits::too_much_output(MAX_LOG_BYTES));
        }
        Ok(())
    }

    /// Ends a worker whose channel broke, and tells why it did.
    fn exit_failure(&mut self) -> Failure {
        let status = self.process.kill();
        exit_status::explain(status, &self.process.log_tail(), self.limits.memory)
    }
}

impl<'a> Deadline<'a> {
    fn new(limit: Duration, cancellation: &'a CancellationToken) -> Self {
        Self { start: Instant::now(), limit, cancellation, cancelled: None }
    }

    fn check(&mut self) -> Result<(), Failure> {
        if self.cancellation.is_cancelled()
            && self.cancelled.get_or_insert_with(Instant::now).elapsed() > CANCELLATION_GRACE
        {
            return Err(Failure::Cancelled);
        }
        if self.start.elapsed() > self.limit {
            Err(limits::out_of_time(self.limit))
        } else {
            Ok(())
        }
    }
}

pub(super) fn executable() -> io::Result<PathBuf> {
    match env::var_os("IRLENS_LLVM").filter(|path| !path.is_empty()) {
        Some(path) => std::path::absolute(path),
        None => {
            let own = env::current_exe()?;
            Ok(own.canonicalize().unwrap_or(own).with_file_name(EXECUTABLE))
        }
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
