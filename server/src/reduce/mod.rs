//! Shrinks a module with `llvm-reduce`, which calls irlens back to judge each candidate.

use std::env;

use tokio_util::sync::CancellationToken;

use crate::process::Process;
pub(crate) mod probe;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use document::{Document, Group};
use lint::rules;
use protocol::pipeline::Pipeline;
use protocol::request::{Failure, Llvm};
use protocol::target::{Target, TargetChoice};
use tools::{PassRunner, ToolInput};

use self::probe::{BEST, Probe, Symptom, Trigger};
use crate::config::Config;
use crate::files;

const PROGRAM_VARIABLE: &str = "IRLENS_LLVM_REDUCE";
const PROGRAMS: [&str; 3] = ["llvm-reduce-22", "/usr/lib/llvm-22/bin/llvm-reduce", "llvm-reduce"];
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const VERSION_TIMEOUT: Duration = Duration::from_secs(30);

/// The default time limit, in seconds.
pub(crate) const TIME_LIMIT: u32 = 600;

pub(crate) struct Reduction<'a> {
    pub input: &'a ToolInput,
    pub config: &'a Config,
    pub llvm: &'a dyn Llvm,
    /// A rule's name, `crash`, `miscompile`, `remark:REGEX`, `output:REGEX`, or the path of a script.
    pub keep: &'a str,
    /// Whether `keep` is a program that judges each candidate.
    pub is_script: bool,
    /// The work that may show the symptom, in the order in which to try.
    pub triggers: Vec<Trigger>,
    pub time_limit: Duration,
}

pub(crate) struct Reduced {
    pub text: Vec<u8>,
    pub summary: String,
}

impl Reduction<'_> {
    pub fn run(&self, report: impl Fn(&str), cancellation: &CancellationToken) -> Result<Reduced> {
        let start = self.without_comments().context("only a valid file can be reduced")?;
        let probe = self.probe()?;
        let program = program()?;
        ensure!(
            probe.accepts(start.as_bytes(), self.llvm)?,
            "`{}` does not show once LLVM has read and printed the file, so it cannot be kept",
            self.keep
        );
        let folder = tempfile::Builder::new().prefix("irlens-").tempdir()?;
        let best = folder.path().join(BEST);
        fs::write(&best, &start)?;
        let reducer = spawn(&program, folder.path(), &probe, &start)?;
        let original = instructions(start.as_bytes());
        let describe = |now| format!("from {original} to {now} instructions");
        let is_complete =
            wait(reducer, self.time_limit, &best, |now| report(&describe(now)), cancellation)?;

        let best = files::read(&best)?;
        let cut = if is_complete { "" } else { "; a longer run may shrink it further" };
        let summary =
            format!("reduced {}, keeping `{}`{cut}", describe(instructions(&best)), self.keep);
        Ok(Reduced { text: finish(&probe, &best), summary })
    }

    fn probe(&self) -> Result<Probe> {
        let Target { triple, cpu, features, explicit } = self.input.target.clone();
        let target = TargetChoice { triple, cpu, features };
        for symptom in self.symptoms()? {
            let config = self.config.path().map(files::absolute);
            let probe =
                Probe { symptom, config, chosen_target: explicit.clone(), target: target.clone() };
            if probe.accepts(self.input.bytes(), self.llvm)? {
                return Ok(probe);
            }
        }
        let keep = self.keep;
        match keep.split_once(':') {
            _ if self.is_script => bail!("`{keep}` does not accept this file: it must exit with 0"),
            Some((kind, pattern)) => bail!("no {kind} matches `{pattern}` {}", self.tried()),
            None if keep == "miscompile" => bail!(
                "`@main` behaves the same after the passes, or `irlens check` finds undefined behaviour"
            ),
            None => bail!("irlens does not report `{keep}` on this file"),
        }
    }

    /// What `keep` may mean for this file, in the order in which to try.
    fn symptoms(&self) -> Result<Vec<Symptom>> {
        let triggers = self.triggers.iter().cloned();
        let pipelines = triggers.clone().filter_map(|trigger| match trigger {
            Trigger::Passes(passes) => Some(passes),
            Trigger::Compiling { .. } => None,
        });
        Ok(match self.keep.split_once(':').unwrap_or((self.keep, "")) {
            _ if self.is_script => {
                let program = files::absolute(self.keep.as_ref());
                ensure!(program.is_file(), "there is no script `{}`", self.keep);
                vec![Symptom::Script { program, folder: env::current_dir()? }]
            }
            ("crash", "") => vec![self.crash()?],
            ("miscompile", "") => {
                let expected = probe::behaviour(self.input.bytes(), self.llvm)?;
                pipelines
                    .map(|passes| Symptom::Miscompile { passes, expected: expected.clone() })
                    .collect()
            }
            ("remark", pattern) => pipelines
                .map(|passes| Symptom::Remark { passes, pattern: pattern.into() })
                .collect(),
            ("output", pattern) => triggers
                .map(|trigger| Symptom::Output { trigger, pattern: pattern.into() })
                .collect(),
            _ => vec![self.rule()?],
        })
    }

    fn rule(&self) -> Result<Symptom> {
        rules::select(self.keep)?;
        let rule = rules::find(self.keep).context("name one rule to keep, and not a group")?;
        ensure!(
            rule.group != Group::Verify,
            "only a valid file can be reduced, so `{}` cannot be kept",
            rule.name
        );
        Ok(Symptom::Rule(rule.name.into()))
    }

    fn crash(&self) -> Result<Symptom> {
        for trigger in &self.triggers {
            if let Some(signature) = trigger.crash(self.input, self.config, self.llvm)? {
                return Ok(Symptom::Crash(trigger.clone(), signature));
            }
        }
        bail!("LLVM does not crash on this file {}", self.tried())
    }

    fn tried(&self) -> String {
        let tried = self.triggers.iter().map(|trigger| match trigger {
            Trigger::Passes(passes) => format!("in `{passes}`"),
            Trigger::Compiling { level } => format!("when it compiles at -O{level}"),
        });
        tried.collect::<Vec<_>>().join(", nor ")
    }

    /// The module as LLVM prints it, which is all that a candidate will hold.
    fn without_comments(&self) -> Result<String> {
        let (input, llvm) = (self.input, self.llvm);
        let passes =
            PassRunner { input, pipeline: Pipeline::default(), remove_optnone: false, llvm };
        Ok(passes.preview()?.product)
    }
}

/// Drops the names of temporary files, and says how a crash is brought about.
fn finish(probe: &Probe, best: &[u8]) -> Vec<u8> {
    let is_noise =
        |line: &&str| ["; ModuleID", "source_filename", "\n"].iter().any(|p| line.starts_with(p));
    let text = document::decode(best);
    let text: String = text.split_inclusive('\n').skip_while(is_noise).collect();
    let header = match &probe.symptom {
        Symptom::Rule(name) => format!("; Reduced by irlens, keeping `{name}`"),
        Symptom::Crash(Trigger::Passes(passes), _) => {
            format!("; Reduced by irlens: crashes LLVM in the passes {passes:?}")
        }
        Symptom::Crash(Trigger::Compiling { level }, _) => {
            format!("; Reduced by irlens: crashes LLVM when compiled at -O{level}")
        }
        Symptom::Remark { passes, pattern } => {
            format!("; Reduced by irlens: the passes {passes:?} make a remark like {pattern:?}")
        }
        Symptom::Output { pattern, .. } => {
            format!("; Reduced by irlens: the output has a match for {pattern:?}")
        }
        Symptom::Miscompile { passes, .. } => {
            format!("; Reduced by irlens: the passes {passes:?} change what @main does")
        }
        Symptom::Script { .. } => "; Reduced by irlens, for a script".into(),
    };
    let TargetChoice { cpu, features, .. } = &probe.target;
    let flags = [("cpu", cpu), ("features", features)].map(|(flag, value)| {
        value.as_ref().map(|value| format!(" --{flag}={}", value.escape_debug()))
    });
    let flags: String = flags.into_iter().flatten().collect();
    let with = if flags.is_empty() { "" } else { ", with" };
    format!("{header}{with}{flags}\n{text}").into()
}

/// Starts `llvm-reduce` on `text`, with its files in `folder`.
fn spawn(program: &Path, folder: &Path, probe: &Probe, text: &str) -> Result<Process> {
    let (input, probe_file) = (folder.join("input.ll"), folder.join("probe.json"));
    fs::write(&input, text)?;
    fs::write(&probe_file, serde_json::to_vec(probe)?)?;
    let flag = |name: &str, value: &Path| [name.as_ref(), value.as_os_str()].join("=".as_ref());
    let arguments: [OsString; 5] = [
        flag("--test", &env::current_exe()?),
        flag("--test-arg", Path::new(probe::COMMAND)),
        flag("--test-arg", &probe_file),
        flag("-o", &folder.join("reduced.ll")),
        input.into(),
    ];
    let mut command = Command::new(program);
    command.args(arguments).env("TMPDIR", folder).stdin(Stdio::null());
    Process::spawn(command).with_context(|| format!("cannot start {}", program.display()))
}

/// Returns whether the reduction came to its own end. `report` gets the size of the best so far.
///
/// Consumes `reducer`, so that neither it nor its last probe writes to `best` afterwards.
fn wait(
    mut reducer: Process,
    limit: Duration,
    best: &Path,
    report: impl Fn(usize),
    cancellation: &CancellationToken,
) -> Result<bool> {
    let (start, first) = (Instant::now(), fs::metadata(best)?.modified()?);
    let mut seen = first;
    report(instructions(&files::read(best)?));
    while start.elapsed() < limit {
        let status = reducer.wait(PROGRESS_INTERVAL)?;
        let modified = fs::metadata(best)?.modified()?;
        match status {
            // `llvm-reduce` can itself crash on a candidate. What it had found by then stands.
            Some(status) if status.success() || modified != first => return Ok(status.success()),
            Some(status) => {
                let log = reducer.log_tail();
                bail!("llvm-reduce failed ({status}): {}", log.lines().last().unwrap_or_default());
            }
            None if modified != seen => report(instructions(&files::read(best)?)),
            None => {}
        }
        seen = modified;
        ensure!(!cancellation.is_cancelled(), Failure::Cancelled);
    }
    Ok(false)
}

fn program() -> Result<PathBuf> {
    let is_current = |program: &PathBuf| {
        let mut command = Command::new(program);
        command.arg("--version");
        Process::output(command, VERSION_TIMEOUT).is_ok_and(|text| text.contains("version 22."))
    };
    let chosen = env::var_os(PROGRAM_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    let place = chosen.as_ref().map_or("on PATH".into(), |path| format!("at {}", path.display()));
    let candidates = chosen.map_or(PROGRAMS.map(PathBuf::from).into(), |path| vec![path]);
    candidates.into_iter().find(is_current).with_context(|| {
        format!(
            "reducing needs `llvm-reduce` of LLVM 22, which is not {place}; install the package \
             `llvm-22` (Debian, Ubuntu) or `llvm-tools` 22 (conda-forge), or set {PROGRAM_VARIABLE}"
        )
    })
}

fn instructions(bytes: &[u8]) -> usize {
    let document = document::parse(&document::decode(bytes));
    let items = document.modules().flat_map(document::Module::items);
    items.filter_map(|item| item.body().map(|body| body.instructions.len())).sum()
}

/// What may show a symptom in a file: the given passes, or else its own, compiling, and `-O2`.
pub(crate) fn triggers(document: &Document, passes: Option<String>, level: u8) -> Vec<Trigger> {
    if let Some(passes) = passes {
        return vec![Trigger::Passes(passes)];
    }
    let own = tools::passes::of_lit_test(document).into_iter().map(Trigger::Passes);
    own.chain([Trigger::Compiling { level }, Trigger::Passes("default<O2>".into())]).collect()
}
