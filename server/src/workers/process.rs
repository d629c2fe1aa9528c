//! One worker process, and the exchange of a question and its answer.

use std::env;
use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use protocol::framing::{Frame, Tag};
use protocol::request::{EncodedRequest, Failure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use super::limits::{self, LONGEST_ANSWER, LONGEST_LOG, Limits};
use super::{Cancellation, GLANCE, death};

const EXECUTABLE: &str = "irlens-llvm";
/// The version and a hash of the sources, from `build.rs`. A worker must greet with the same.
const BUILD: &str = env!("IRLENS_BUILD");
const LONGEST_BUILD: usize = 64;
const START_TIME: Duration = Duration::from_secs(30);

/// A cancelled request may run on for about as long as a new worker takes to become useful.
const GRACE: Duration = Duration::from_millis(100);

/// How much of the end of a worker's standard error is kept.
const LOG_TAIL: usize = 64 << 10;

/// Dropping it kills the process.
pub(super) struct Worker {
    child: Child,
    /// Once there is one, the process's id may be another's.
    status: Option<ExitStatus>,
    channel: UnixStream,
    log: Log,
    limits: Limits,
    fit: bool,
}

/// A worker's standard error.
struct Log {
    pipe: Option<io::PipeReader>,
    tail: Vec<u8>,
    length: usize,
}

/// When to stop waiting.
struct Patience<'a> {
    start: Instant,
    limit: Duration,
    cancellation: &'a Cancellation,
    cancelled: Option<Instant>,
}

impl Worker {
    /// A process that is killed before it greets says nothing about the next, so there is one more.
    pub(super) fn start(limits: Limits) -> Result<Self, Failure> {
        match Self::start_once(limits) {
            Err(Failure::Killed(_)) => Self::start_once(limits).map_err(|failure| match failure {
                Failure::Killed(signal) => Failure::Unavailable(format!(
                    "`{EXECUTABLE}` does not start: it was killed twice, by {signal}"
                )),
                failure => failure,
            }),
            outcome => outcome,
        }
    }

    fn start_once(limits: Limits) -> Result<Self, Failure> {
        let path = executable().map_err(|error| {
            Failure::Unavailable(format!("cannot tell where `{EXECUTABLE}` is: {error}"))
        })?;
        let unavailable = |why| Failure::Unavailable(format!("`{}` {why}", path.display()));
        // The folder is removed once the worker has started in it. No file can be made there
        // then, and nothing is left behind however either process ends.
        let scratch = tempfile::Builder::new().prefix("irlens-").tempdir();
        let scratch =
            scratch.map_err(|error| unavailable(format!("needs an empty folder: {error}")))?;
        let mut worker = Self::spawn(&path, scratch.path(), limits).map_err(|error| {
            unavailable(match path.exists() {
                true => format!("does not start: {error}"),
                false => "is missing; install it, or set IRLENS_LLVM to its path".into(),
            })
        })?;
        match worker.receive(&mut Patience::new(START_TIME, &Cancellation::default())) {
            Ok((Tag::Greeting, build)) if build == BUILD.as_bytes() => Ok(worker),
            Ok((Tag::Greeting, build)) => Err(unavailable(format!(
                "is of another build ({}) than irlens ({BUILD}); install the two together",
                build[..build.len().min(LONGEST_BUILD)].escape_ascii()
            ))),
            Ok(_) => Err(unavailable(format!("is not the worker of irlens {BUILD}"))),
            Err(failure @ Failure::Killed(_)) => Err(failure),
            Err(Failure::Crash(words)) => Err(unavailable(format!("does not start: {words}"))),
            Err(failure) => Err(unavailable(format!("does not start: {failure}"))),
        }
    }

    fn spawn(path: &Path, scratch: &Path, limits: Limits) -> io::Result<Self> {
        let (channel, far_end) = UnixStream::pair()?;
        let (pipe, log_end) = io::pipe()?;
        channel.set_nonblocking(true)?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        let child = Command::new(path)
            .arg(limits.memory.to_string())
            .current_dir(scratch)
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(log_end)
            .process_group(0)
            .spawn()?;
        let log = Log { pipe: Some(pipe), tail: Vec::new(), length: 0 };
        Ok(Self { child, status: None, channel, log, limits, fit: true })
    }

    pub(super) fn ask(
        &mut self,
        request: EncodedRequest,
        cancellation: &Cancellation,
    ) -> Result<Arc<[u8]>, Failure> {
        let limit = self.limits.time.unwrap_or(request.time_limit);
        let mut patience = Patience::new(limit, cancellation);
        self.fit = false;
        self.log.forget();
        self.send(request, &mut patience)?;
        let (tag, answer) = self.receive(&mut patience)?;
        self.fit = tag == Tag::Response;
        match tag {
            Tag::Response | Tag::LastResponse => Ok(answer.into()),
            _ => Err(Failure::Unavailable(format!(
                "`irlens` and `{EXECUTABLE}` are of different builds"
            ))),
        }
    }

    /// Whether it may take another request.
    pub(super) fn is_fit(&self) -> bool {
        self.fit
    }

    /// An idle worker says nothing, so anything to read is the end of its channel.
    pub(super) fn is_alive(&mut self) -> bool {
        self.channel.read(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }

    fn send(&mut self, request: EncodedRequest, patience: &mut Patience) -> Result<(), Failure> {
        let name = Frame { tag: Tag::Name, length: request.name.len() }.to_bytes();
        let payload = Frame { tag: Tag::Payload, length: request.payload.len() }.to_bytes();
        let mut parts =
            [&name, request.name.as_bytes(), &payload, &request.payload].map(IoSlice::new);
        let mut rest = &mut parts[..];
        while !rest.is_empty() {
            match self.channel.write_vectored(rest) {
                Ok(count) => IoSlice::advance_slices(&mut rest, count),
                Err(error) if is_transient(&error) => self.wait(PollFlags::OUT, patience)?,
                Err(_) => return Err(self.death()),
            }
        }
        Ok(())
    }

    fn receive(&mut self, patience: &mut Patience) -> Result<(Tag, Vec<u8>), Failure> {
        let mut header = [0; Frame::SIZE];
        self.fill(&mut header, patience)?;
        let Some(Frame { tag, length }) = Frame::from_bytes(header) else {
            return Ok((Tag::NotUnderstood, Vec::new()));
        };
        if length > LONGEST_ANSWER {
            return Err(limits::too_much_output(LONGEST_ANSWER));
        }
        let mut body = vec![0; length];
        self.fill(&mut body, patience)?;
        Ok((tag, body))
    }

    fn fill(&mut self, mut buffer: &mut [u8], patience: &mut Patience) -> Result<(), Failure> {
        while !buffer.is_empty() {
            match self.channel.read(buffer) {
                Ok(count @ 1..) => buffer = &mut buffer[count..],
                Err(error) if is_transient(&error) => self.wait(PollFlags::IN, patience)?,
                Ok(0) | Err(_) => return Err(self.death()),
            }
        }
        Ok(())
    }

    /// Waits a moment for the channel, and keeps the log from filling up meanwhile.
    fn wait(&mut self, event: PollFlags, patience: &mut Patience) -> Result<(), Failure> {
        patience.check()?;
        let mut watched = vec![PollFd::new(&self.channel, event)];
        watched.extend(self.log.pipe.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        // A signal only ends the wait early.
        let _ = poll(&mut watched, Timespec::try_from(GLANCE).ok().as_ref());
        if watched.get(1).is_some_and(|log| !log.revents().is_empty()) {
            self.log.read();
        }
        match self.log.length > LONGEST_LOG {
            true => Err(limits::too_much_output(LONGEST_LOG)),
            false => Ok(()),
        }
    }

    fn death(&mut self) -> Failure {
        let status = self.kill();
        self.log.read();
        death::explain(status, &String::from_utf8_lossy(&self.log.tail), self.limits.memory)
    }

    /// A process that is already exiting keeps its own status.
    fn kill(&mut self) -> ExitStatus {
        *self.status.get_or_insert_with(|| {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            self.child.wait().unwrap_or_default()
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Log {
    /// Takes what the pipe holds now.
    fn read(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        let before = self.tail.len();
        let ended = pipe.take(1 << 20).read_to_end(&mut self.tail).is_ok_and(|count| count == 0);
        self.length += self.tail.len() - before;
        self.tail.drain(..self.tail.len().saturating_sub(LOG_TAIL));
        if ended {
            self.pipe = None;
        }
    }

    fn forget(&mut self) {
        self.read();
        self.tail.clear();
        self.length = 0;
    }
}

impl<'a> Patience<'a> {
    fn new(limit: Duration, cancellation: &'a Cancellation) -> Self {
        Self { start: Instant::now(), limit, cancellation, cancelled: None }
    }

    fn check(&mut self) -> Result<(), Failure> {
        if self.cancellation.is_cancelled()
            && self.cancelled.get_or_insert_with(Instant::now).elapsed() > GRACE
        {
            return Err(Failure::Cancelled);
        }
        match self.start.elapsed() > self.limit {
            true => Err(limits::out_of_time(self.limit)),
            false => Ok(()),
        }
    }
}

fn executable() -> io::Result<PathBuf> {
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
