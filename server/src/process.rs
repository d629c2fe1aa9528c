//! The runner of child processes.

use std::io::{
    Read, {self},
};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Signal, kill_process_group};

/// The longest that [`Process::poll`] blocks, so that its caller notices a cancellation.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How much of the end of a log is kept.
const LOG_TAIL: usize = 64 << 10;

/// A child in a process group of its own, whose standard error goes to a bounded log.
/// Dropping it kills the group.
pub(crate) struct Process {
    child: Child,
    /// The status of a child that has been reaped, whose id may now be another's.
    status: Option<ExitStatus>,
    log: Log,
}

struct Log {
    /// The pipe, until it ends.
    pipe: Option<io::PipeReader>,
    tail: Vec<u8>,
    max_tail: usize,
    length: usize,
}

impl Process {
    /// Starts `command`, and discards its standard output.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdout(Stdio::null());
        Self::spawn_logged(command, io::pipe()?)
    }

    /// Starts `command` with the standard output that it has, and keeps all of its log.
    pub fn spawn_with_whole_log(command: Command) -> io::Result<Self> {
        let mut process = Self::spawn_logged(command, io::pipe()?)?;
        process.log.max_tail = usize::MAX;
        Ok(process)
    }

    /// Starts `program`, and logs all that it prints. Its whole group ends when irlens does, even if
    /// irlens is killed and the group never writes again.
    pub fn spawn_guarded(program: &Path, configure: impl FnOnce(&mut Command)) -> io::Result<Self> {
        const GUARD: &str = r#"exec 3<&0; { read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 & exec "$@" </dev/null 3<&-"#;
        let (mut command, (reader, writer)) = (Command::new("/bin/sh"), io::pipe()?);
        configure(command.args(["-c", GUARD, "sh"]).arg(program));
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?);
        let mut process = Self::spawn_logged(command, (reader, writer))?;
        process.log.max_tail = usize::MAX;
        Ok(process)
    }

    /// Lowers one of the child's limits. A lower one that is in force stays.
    #[cfg(target_os = "linux")]
    pub fn limit(&self, resource: Resource, most: u64) {
        let own = rustix::process::getrlimit(resource);
        let current = Some(own.current.map_or(most, |current| current.min(most)));
        // This fails only for a child that has ended already.
        let _ = rustix::process::prlimit(
            Some(Pid::from_child(&self.child)),
            resource,
            rustix::process::Rlimit { current, ..own },
        );
    }

    #[cfg(not(target_os = "linux"))]
    pub fn limit(&self, _: Resource, _: u64) {}

    /// Runs `command` for at most `limit`, and returns the end of all that it printed.
    pub fn output(mut command: Command, limit: Duration) -> io::Result<String> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?);
        let mut process = Self::spawn_logged(command, (reader, writer))?;
        process.wait(limit)?;
        Ok(process.log_tail())
    }

    /// Waits a moment for `channel` to be ready, and keeps the log's pipe from filling meanwhile.
    pub fn poll(&mut self, channel: Option<PollFd>) {
        let log = self.log.pipe.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let mut watched = Vec::from_iter(log.chain(channel));
        // With nothing left to watch, the process is about to end.
        let interval = if watched.is_empty() { POLL_INTERVAL / 20 } else { POLL_INTERVAL };
        // A signal only ends the wait early.
        let _ = poll(&mut watched, Timespec::try_from(interval).ok().as_ref());
        if watched.first().is_some_and(|log| !log.revents().is_empty()) {
            self.log.read();
        }
    }

    /// The exit status, if the process ends within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        let start = Instant::now();
        while self.status.is_none() && start.elapsed() < timeout {
            self.poll(None);
            self.status = self.child.try_wait()?;
        }
        Ok(self.status)
    }

    /// Kills the group. A process that is already exiting keeps its own status.
    pub fn kill(&mut self) -> ExitStatus {
        *self.status.get_or_insert_with(|| {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            self.child.wait().unwrap_or_default()
        })
    }

    /// The end of the log.
    pub fn log_tail(&mut self) -> String {
        self.log.read();
        String::from_utf8_lossy(&self.log.tail).into()
    }

    /// Takes the whole lines out of the log.
    pub fn take_lines(&mut self) -> String {
        self.log.read();
        let end = memchr::memrchr(b'\n', &self.log.tail).map_or(0, |last| last + 1);
        String::from_utf8_lossy(self.log.tail.drain(..end).as_slice()).into()
    }

    /// The number of bytes that were logged since [`Self::clear_log`].
    pub fn log_length(&self) -> usize {
        self.log.length
    }

    pub fn clear_log(&mut self) {
        self.log.read();
        self.log.tail.clear();
        self.log.length = 0;
    }

    /// Consumes `command`, which would otherwise hold the child's ends of the pipes open.
    fn spawn_logged(
        mut command: Command,
        (reader, writer): (io::PipeReader, io::PipeWriter),
    ) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&reader, true)?;
        // Should irlens be killed, the child's next write to this pipe ends the child too.
        let child = command.stderr(writer).process_group(0).spawn()?;
        let log = Log { pipe: Some(reader), tail: Vec::new(), max_tail: LOG_TAIL, length: 0 };
        Ok(Self { child, status: None, log })
    }
}

impl Drop for Process {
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
        self.tail.drain(..self.tail.len().saturating_sub(self.max_tail));
        if ended {
            self.pipe = None;
        }
    }
}
