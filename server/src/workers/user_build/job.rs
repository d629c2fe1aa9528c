//! Runs one of the user's programs, under the limits of a worker.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use protocol::request::{Failure, Llvm};
use rustix::process::{Resource, Signal};
use syntax::Release;
use tokio::sync::SemaphorePermit;
use tokio_util::sync::CancellationToken;

use super::programs::UserBuild;
use crate::process::Process;
use crate::workers::exit_status;
use crate::workers::limits::{self, MAX_LOG_BYTES, MAX_RESPONSE_BYTES};

/// The file, in a program's folder, to which it may write remarks.
pub const REMARKS_FILE: &str = "remarks.yaml";

/// One request to the user's build.
pub struct Job<'a> {
    pub build: &'a UserBuild,
    pub release: Release,
    /// The workers, for what the programs cannot do.
    pub linked: &'a dyn Llvm,
    /// Waits for a free core.
    pub acquire: &'a dyn Fn() -> Result<SemaphorePermit<'a>, Failure>,
    pub cancellation: &'a CancellationToken,
    pub time_limit: Duration,
    pub memory: u64,
}

/// What a program wrote before it ended by itself.
pub struct Output {
    pub program: &'static str,
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub log: String,
    /// The content of [`REMARKS_FILE`].
    pub remarks: String,
    memory: u64,
}

/// Why a request has no product: LLVM's refusal, which is a response, or else a failure.
pub enum JobError {
    Refused(String),
    Failed(Failure),
}

impl From<Failure> for JobError {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl Job<'_> {
    /// Runs `program` on `input`, and gives what it wrote if it succeeds.
    pub fn run(
        &self,
        program: &'static str,
        arguments: &[String],
        input: &[u8],
    ) -> Result<Output, JobError> {
        self.execute(program, arguments, input)?.if_successful()
    }

    /// Runs `program` on `input` in an empty folder, however that ends.
    pub fn execute(
        &self,
        program: &'static str,
        arguments: &[String],
        input: &[u8],
    ) -> Result<Output, Failure> {
        let path = self.build.program(program)?;
        let broken = |error: io::Error| {
            Failure::Unavailable(format!("`{}` does not run: {error}", path.display()))
        };
        let _permit = (self.acquire)()?;
        let folder = tempfile::Builder::new().prefix("irlens-").tempdir().map_err(broken)?;
        let (stdin, mut stdout) =
            (file_with(input).map_err(broken)?, file_with(&[]).map_err(broken)?);
        let mut command = Command::new(&path);
        command.args(arguments).current_dir(&folder).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        command.stdin(stdin).stdout(stdout.try_clone().map_err(broken)?);
        let mut process = Process::spawn_with_whole_log(command).map_err(broken)?;
        process.limit(Resource::Data, self.memory);
        process.limit(Resource::Fsize, MAX_RESPONSE_BYTES as u64);
        process.limit(Resource::Core, 0);
        // This ends a program that outlives irlens.
        process.limit(Resource::Cpu, self.time_limit.as_secs().saturating_add(1));
        let status = self.wait(&mut process)?;
        let mut bytes = Vec::new();
        stdout.rewind().and_then(|()| stdout.read_to_end(&mut bytes)).map_err(broken)?;
        let remarks = fs::read(folder.path().join(REMARKS_FILE)).unwrap_or_default();
        let remarks = String::from_utf8_lossy(&remarks).into();
        Ok(Output {
            program,
            status,
            stdout: bytes,
            log: process.log_tail(),
            remarks,
            memory: self.memory,
        })
    }

    fn wait(&self, process: &mut Process) -> Result<ExitStatus, Failure> {
        let start = Instant::now();
        loop {
            let status = process.wait(Duration::from_millis(20)).ok().flatten();
            match status.map(|status| (status, status.signal().and_then(Signal::from_named_raw))) {
                Some((_, Some(Signal::XFSZ))) => {
                    return Err(limits::too_much_output(MAX_RESPONSE_BYTES));
                }
                Some((_, Some(Signal::XCPU))) => return Err(limits::out_of_time(self.time_limit)),
                Some((status, _)) => return Ok(status),
                None if self.cancellation.is_cancelled() => return Err(Failure::Cancelled),
                None if start.elapsed() > self.time_limit => {
                    return Err(limits::out_of_time(self.time_limit));
                }
                None if process.log_length() > MAX_LOG_BYTES => {
                    return Err(limits::too_much_output(MAX_LOG_BYTES));
                }
                None => {}
            }
        }
    }
}

/// What a program `printed`, with the file's `name` as that of the module in it.
pub fn named(mut printed: Vec<u8>, name: &str) -> Vec<u8> {
    const UNNAMED: &[u8] = b"; ModuleID = '<stdin>'";
    // It is the first line of IR, and the second of machine IR.
    let head = &printed[..printed.len().min(2 * UNNAMED.len())];
    if let Some(start) = memchr::memmem::find(head, UNNAMED) {
        printed.splice(start..start + UNNAMED.len(), format!("; ModuleID = '{name}'").into_bytes());
    }
    printed
}

fn file_with(content: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

impl Output {
    pub fn if_successful(self) -> Result<Self, JobError> {
        match self.status.code() {
            Some(0) => Ok(self),
            Some(1) if !self.log.contains("LLVM ERROR") => Err(JobError::Refused(self.complaint())),
            _ => Err(self.crash().into()),
        }
    }

    /// The line, the column and the message of an error of LLVM's parser.
    pub fn parse_error(&self) -> Option<(usize, usize, &str)> {
        self.log.lines().find_map(|line| {
            let (place, message) = line.split_once("<stdin>:")?.1.split_once(": error: ")?;
            let (line, column) = place.split_once(':')?;
            Some((line.parse().ok()?, column.parse().ok()?, message))
        })
    }

    /// Why the program gave up, in its own words.
    pub fn complaint(&self) -> String {
        const MAX_LINES: usize = 6;
        let program = self.program;
        if let Some((line, _, message)) = self.parse_error() {
            return format!(
                "`{program}` rejects the module; `irlens check` explains more\nline {line}: {message}"
            );
        }
        let own_name = format!("/{program}: ");
        let lines = self.log.lines().map(|line| line.rsplit(&own_name).next().unwrap_or(line));
        format!("`{program}` fails: {}", Vec::from_iter(lines.take(MAX_LINES)).join("\n"))
    }

    /// The failure for a program that died, which starts with the pass that it was in.
    pub fn crash(&self) -> Failure {
        let (before, dump) =
            self.log.split_once("PLEASE submit a bug report").unwrap_or((&self.log, ""));
        let running = dump
            .lines()
            .filter_map(|line| line.find("Running pass").map(|at| &line[at..]))
            .next_back();
        match (exit_status::explain(self.status, before, self.memory), running) {
            (Failure::Crash(reason), Some(running)) => {
                Failure::Crash(format!("{running}\n{reason}"))
            }
            (failure, _) => failure,
        }
    }

    pub fn text(&self) -> String {
        document::text::escaped(&self.stdout).into()
    }

    /// The lines of the log that are warnings.
    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.log.lines().filter_map(|line| line.split_once("warning: "));
        warnings.map(|(_, warning)| warning.to_owned()).take(20).collect()
    }
}
