//! Runs lit, reads its results as they come, and stops it when every running test hangs.

use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use protocol::request::Failure;
use rustc_hash::FxHashMap;
use tokio_util::sync::CancellationToken;

use super::suite::{self, Entry, TestFile};
use super::{Outcome, Toolchain};
use crate::process::Process;

/// The default time limit for one test.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(120);

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The line that starts and ends a failed test's output.
const RULER: &str = "********************";
/// The most that is kept of one test's output. The failure is at its end.
const MAX_OUTPUT: usize = 4 << 20;

/// What lit has printed so far.
struct Transcript<'a> {
    /// The tests with no result yet, by name.
    waiting: FxHashMap<&'a str, &'a Entry>,
    /// The last result, whose output may go on.
    open: Option<(&'a Entry, Outcome)>,
    /// The lines that belong to no test.
    others: String,
    last_result: Instant,
    receive: &'a mut dyn FnMut(usize, Outcome) -> Result<()>,
}

/// Runs the tests on every core, and hands over each one's index and outcome.
pub(crate) fn run(
    toolchain: &Toolchain,
    tests: &[TestFile],
    limit: Duration,
    cancellation: &CancellationToken,
    receive: &mut dyn FnMut(usize, Outcome) -> Result<()>,
) -> Result<()> {
    let (lit, folder) = (toolchain.lit()?, tempfile::Builder::new().prefix("irlens-").tempdir()?);
    let entries = suite::configure(tests, &toolchain.settings()?, folder.path())?;
    let waiting = entries.iter().map(|entry| (entry.name.as_str(), entry)).collect();
    let (others, last_result) = (String::new(), Instant::now());
    let mut transcript = Transcript { waiting, open: None, others, last_result, receive };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    while !transcript.waiting.is_empty() {
        let remaining = entries.iter().filter(|it| transcript.waiting.contains_key(&*it.name));
        let mut process = spawn(&lit, remaining, cores, folder.path())?;
        let has_ended = transcript.follow(&mut process, limit, cancellation)?;
        drop(process);
        // lit starts tests in order, so after a silence the first with no result are those that hang.
        // Its own time limit would need the Python package `psutil`.
        let unfinished = entries.iter().filter(|it| transcript.waiting.contains_key(&*it.name));
        for entry in unfinished.take(if has_ended { usize::MAX } else { cores }).collect_vec() {
            transcript.waiting.remove(&*entry.name);
            let outcome = if has_ended { Outcome::left_out() } else { Outcome::stopped(limit) };
            (transcript.receive)(entry.index, outcome)?;
        }
    }
    Ok(())
}

fn spawn<'a>(
    lit: &Path,
    entries: impl Iterator<Item = &'a Entry>,
    cores: usize,
    folder: &Path,
) -> Result<Process> {
    let list = folder.join("tests.txt");
    let paths = entries.map(|it| it.argument.to_str().filter(|path| !path.contains(['\n', '\r'])));
    let paths: Option<Vec<_>> = paths.collect();
    fs::write(&list, paths.context("lit takes only paths of one line in UTF-8")?.join("\n"))?;
    let process = Process::spawn_guarded(lit, |command| {
        command.args(["--verbose", "--order=lexical", "--allow-empty-runs"]);
        command.arg(format!("--workers={cores}")).arg(format!("@{}", list.display()));
        command.current_dir(folder).env("PYTHONUNBUFFERED", "1").env("TMPDIR", folder);
        // These would change which tests run, and how results are printed.
        for variable in ["LIT_OPTS", "LIT_FILTER", "LIT_FILTER_OUT"] {
            command.env_remove(variable);
        }
    });
    process.with_context(|| format!("cannot start {}", lit.display()))
}

impl Transcript<'_> {
    /// Reads until lit ends, or until it has had no result for `limit`. Returns whether it ended.
    fn follow(
        &mut self,
        lit: &mut Process,
        limit: Duration,
        cancellation: &CancellationToken,
    ) -> Result<bool> {
        self.last_result = Instant::now();
        loop {
            let status = lit.wait(POLL_INTERVAL)?;
            loop {
                let lines = lit.take_lines();
                if lines.is_empty() {
                    break;
                }
                lines.lines().try_for_each(|line| self.read(line))?;
            }
            ensure!(!cancellation.is_cancelled(), Failure::Cancelled);
            if status.is_some() || self.last_result.elapsed() > limit {
                self.close()?;
                let has_run = ["Total Discovered Tests", "did not discover any tests"];
                let has_run = has_run.iter().any(|words| self.others.contains(words));
                let is_broken = status.is_some() && !self.waiting.is_empty() && !has_run;
                ensure!(
                    !is_broken,
                    "lit failed:\n{}",
                    self.others.trim().lines().tail(8).join("\n")
                );
                return Ok(status.is_some());
            }
        }
    }

    fn read(&mut self, line: &str) -> Result<()> {
        // `CODE: NAME (1 of 9)`
        let result = line.split_once(": ").and_then(|(code, rest)| {
            let outcome = Outcome::new(code)?;
            Some((self.waiting.remove(rest.rsplit_once(" (")?.0)?, outcome))
        });
        match (result, &mut self.open) {
            (Some(result), _) => {
                self.close()?;
                (self.open, self.last_result) = (Some(result), Instant::now());
            }
            (None, Some(_)) if line == RULER => self.close()?,
            (None, Some(_)) if line.starts_with(RULER) => {}
            (None, Some((_, outcome))) if outcome.verdict == super::Verdict::Failed => {
                outcome.output.extend([line, "\n"]);
                if outcome.output.len() > 2 * MAX_OUTPUT {
                    outcome.output.drain(..outcome.output.ceil_char_boundary(MAX_OUTPUT));
                }
            }
            (None, _) => self.others.extend([line, "\n"]),
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Some((entry, mut outcome)) = self.open.take() else { return Ok(()) };
        if let Some([mirror, root]) = &entry.mirror {
            outcome.output = outcome.output.replace(mirror, root);
        }
        (self.receive)(entry.index, outcome)
    }
}
