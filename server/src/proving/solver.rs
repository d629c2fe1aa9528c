//! Z3, as a child process that reads SMT-LIB.

use std::env;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use etcetera::BaseStrategy;
use prove::{Solver, SolverError};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Resource;
use tokio_util::sync::CancellationToken;

use crate::process::Process;

const VARIABLE: &str = "IRLENS_Z3";
const INSTALL: &str = "install it with `pip install z3-solver`, or set IRLENS_Z3 to its path";
/// What the solver is told to print after each batch of commands.
const END: &str = "irlens-end";
const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// A solver that starts when it is first asked, and again after each failure.
pub(super) struct Z3 {
    running: Option<(Process, UnixStream)>,
    memory_limit: u64,
    cancellation: CancellationToken,
}

impl Solver for Z3 {
    fn run(&mut self, commands: &str, limit: Duration) -> Result<String, SolverError> {
        let deadline = Instant::now() + limit;
        let (mut process, mut channel) = self.running.take().map_or_else(|| self.start(), Ok)?;
        let script = format!("{commands}(echo \"{END}\")\n");
        let (mut unsent, mut output, mut buffer) = (script.as_bytes(), Vec::new(), [0; 1 << 14]);
        loop {
            // Writing and reading take turns, so that neither pipe fills up.
            match channel.write(unsent) {
                Ok(count) => unsent = &unsent[count..],
                Err(error) if is_transient(&error) => {}
                Err(_) => unsent = &[],
            }
            match channel.read(&mut buffer) {
                Ok(count @ 1..) => output.extend(&buffer[..count]),
                Err(error) if is_transient(&error) => {
                    let events = if unsent.is_empty() {
                        PollFlags::IN
                    } else {
                        PollFlags::IN | PollFlags::OUT
                    };
                    process.poll(Some(PollFd::new(&channel, events)));
                }
                Ok(0) | Err(_) => return Err(self.ending(process, &output)),
            }
            if let Some(answer) = output.strip_suffix(format!("{END}\n").as_bytes()) {
                let answer = String::from_utf8_lossy(answer).into_owned();
                if answer.contains("out of memory") {
                    return Err(self.out_of_memory());
                }
                process.clear_log();
                self.running = Some((process, channel));
                return Ok(answer);
            } else if self.cancellation.is_cancelled() {
                return Err(SolverError::Failed("the proof was cancelled".into()));
            } else if output.len() + process.log_length() > MAX_OUTPUT_BYTES {
                return Err(SolverError::Failed("the solver prints without end".into()));
            } else if Instant::now() > deadline {
                return Err(SolverError::TimedOut);
            }
        }
    }
}

impl Z3 {
    pub(super) fn new(memory_limit: u64, cancellation: CancellationToken) -> Self {
        Self { running: None, memory_limit, cancellation }
    }

    fn start(&self) -> Result<(Process, UnixStream), SolverError> {
        let program = program();
        let spawn = || {
            let (channel, far_end) = UnixStream::pair()?;
            channel.set_nonblocking(true)?;
            let mut command = Command::new(&program);
            command
                .args(["-in", "-smt2"])
                .stdin(OwnedFd::from(far_end.try_clone()?))
                .stdout(OwnedFd::from(far_end));
            let process = Process::spawn_with_whole_log(command)?;
            process.limit(Resource::As, self.memory_limit);
            Ok((process, channel))
        };
        spawn().map_err(|error: io::Error| {
            SolverError::Failed(match error.kind() {
                ErrorKind::NotFound => {
                    format!("the solver `{}` is missing; {INSTALL}", program.display())
                }
                _ => format!("the solver `{}` does not start: {error}", program.display()),
            })
        })
    }

    /// Why a solver has closed its output.
    fn ending(&self, mut process: Process, output: &[u8]) -> SolverError {
        let status = process.kill();
        let said = process.log_tail() + &String::from_utf8_lossy(output);
        if said.contains("out of memory") || said.contains("bad_alloc") {
            return self.out_of_memory();
        }
        SolverError::Failed(format!("the solver died ({status})"))
    }

    fn out_of_memory(&self) -> SolverError {
        let limit = self.memory_limit >> 20;
        SolverError::Failed(format!(
            "the solver reached the memory limit of {limit} MiB (IRLENS_MEMORY_LIMIT)"
        ))
    }
}

/// The solver that the user names, that the wheel or `scripts/setup` has installed, or that is on PATH.
fn program() -> PathBuf {
    if let Some(named) = env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
        return named.into();
    }
    let beside =
        env::current_exe().and_then(|own| own.canonicalize()).map(|own| own.with_file_name("z3"));
    let set_up = etcetera::choose_base_strategy().map(|it| it.data_dir().join("irlens/z3/bin/z3"));
    beside.into_iter().chain(set_up).find(|path| path.is_file()).unwrap_or("z3".into())
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
