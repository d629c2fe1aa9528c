//! The test that a reduction must keep passing.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use document::Group;
use lint::rules;
use protocol::request::Llvm;
use protocol::target::TargetChoice;
use protocol::tools::{Call, Emit, Execution};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use syntax::TextSize;
use tools::{CodeOptions, Error, PassRunner, Scope, ToolInput};

use crate::config::{Config, Overrides};
use crate::files;
use crate::process::Process;

/// The subcommand by which `llvm-reduce` calls irlens back.
pub(crate) const COMMAND: &str = "reduce-probe";
/// The name of the file, beside the probe's, that holds the last candidate that passed.
pub(super) const BEST: &str = "best.ll";

/// A candidate that runs for longer has most likely lost its way out of a loop.
const RUN_TIMEOUT: Duration = Duration::from_secs(2);
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(60);

/// All that another process needs to judge a candidate as the original was judged.
#[derive(Serialize, Deserialize)]
pub(crate) struct Probe {
    pub symptom: Symptom,
    pub config: Option<PathBuf>,
    pub chosen_target: TargetChoice,
    /// The original's target, which may come from comments that candidates lack.
    pub target: TargetChoice,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Symptom {
    Rule(String),
    /// A crash of LLVM, with its [`signature`].
    Crash(Trigger, String),
    /// A remark of these passes that matches a regular expression.
    Remark {
        passes: String,
        pattern: String,
    },
    /// A match of a regular expression in the result of passes, or in the assembly.
    Output {
        trigger: Trigger,
        pattern: String,
    },
    /// `main` behaves as `expected`, but not after these passes.
    Miscompile {
        passes: String,
        expected: String,
    },
    /// A program that exits with 0 when it is given the file, from this working folder.
    Script {
        program: PathBuf,
        folder: PathBuf,
    },
}

/// The work in which LLVM shows a symptom.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Trigger {
    Passes(String),
    Compiling { level: u8 },
}

impl Probe {
    /// Judges the file at `candidate`, by the probe in the file at `path`.
    pub fn run(path: &Path, candidate: &Path, llvm: &dyn Llvm) -> Result<bool> {
        let probe: Self = serde_json::from_slice(&files::read(path)?)?;
        let bytes = files::read(candidate)?;
        let is_accepted = probe.accepts(&bytes, llvm)?;
        if is_accepted {
            files::write(&path.with_file_name(BEST), &bytes)?;
        }
        Ok(is_accepted)
    }

    pub fn accepts(&self, bytes: &[u8], llvm: &dyn Llvm) -> Result<bool> {
        let config = self.config.as_deref().map(Config::load).transpose()?.unwrap_or_default();
        let overrides = Overrides { target: self.chosen_target.clone(), ..Overrides::default() };
        let mut options = config.options(Path::new(""), lint::rules::all().collect(), &overrides);
        options.fallback_target = self.target.clone();
        options.rules = lint::rules::matching(|rule| match &self.symptom {
            Symptom::Rule(name) => rule.name == name,
            Symptom::Miscompile { .. } => rule.group == Group::Ub,
            _ => false,
        });
        let document = lint::analyse(&document::decode(bytes), Arc::new(options));
        let input = || ToolInput::new(&document, bytes, "", &Scope::Module(TextSize::new(0)));
        Ok(match &self.symptom {
            Symptom::Rule(name) => {
                let rule = rules::find(name).context("the rule is unknown")?;
                lint::check::reports(&document, rule, llvm)
            }
            Symptom::Crash(trigger, wanted) => {
                trigger.crash(&input()?, &config, llvm)?.as_ref() == Some(wanted)
            }
            Symptom::Remark { passes, pattern } => {
                let (input, pipeline) = (&input()?, config.pipelines().expand(passes)?);
                let remarks =
                    PassRunner { input, pipeline, remove_optnone: false, llvm }.remarks()?;
                let pattern = Regex::new(pattern)?;
                remarks.product.iter().any(|remark| pattern.is_match(&remark.to_string()))
            }
            Symptom::Output { trigger, pattern } => {
                let pattern = RegexBuilder::new(pattern).multi_line(true).build()?;
                pattern.is_match(&trigger.output(&input()?, &config, llvm)?)
            }
            // A reduction that brings in undefined behaviour could make any passes look wrong.
            Symptom::Miscompile { passes, expected } => {
                let optimized = || Trigger::Passes(passes.clone()).output(&input()?, &config, llvm);
                lint::diagnostics(&document).is_empty()
                    && behaviour(bytes, llvm)? == *expected
                    && behaviour(optimized()?.as_bytes(), llvm)? != *expected
            }
            Symptom::Script { program, folder } => script_accepts(program, folder, bytes)?,
        })
    }
}

/// What `main` prints, and how it ends.
pub(super) fn behaviour(bytes: &[u8], llvm: &dyn Llvm) -> Result<String> {
    let document = document::parse(&document::decode(bytes));
    let input = ToolInput::new(&document, bytes, "", &Scope::Function("main".into()))?;
    let (arguments, stdin) = Default::default();
    let call = Call { arguments, stdin, folder: None, time_limit: RUN_TIMEOUT };
    let Execution { stdout, termination, .. } = tools::run(&input, call, llvm)?.product;
    Ok(format!("{termination:?} {}", stdout.escape_ascii()))
}

fn script_accepts(program: &Path, folder: &Path, bytes: &[u8]) -> Result<bool> {
    let file = tempfile::Builder::new().prefix("irlens-").suffix(".ll").tempfile()?;
    std::fs::write(&file, bytes)?;
    let mut script = Process::spawn_guarded(program, |command| {
        _ = command.arg(file.path()).current_dir(folder)
    })?;
    Ok(script.wait(SCRIPT_TIMEOUT)?.is_some_and(|status| status.success()))
}

impl Trigger {
    /// The module after the passes and what they print, or the assembly.
    fn output(&self, input: &ToolInput, config: &Config, llvm: &dyn Llvm) -> Result<String, Error> {
        match self {
            Self::Passes(passes) => {
                let pipeline = config.pipelines().expand(passes)?;
                let output =
                    PassRunner { input, pipeline, remove_optnone: false, llvm }.preview()?;
                Ok(output.product + &output.printed)
            }
            &Self::Compiling { level } => {
                let options = CodeOptions { level: Some(level), relocation: None };
                let code = tools::compile(input, Emit::Asm, options, llvm)?.product;
                Ok(String::from_utf8_lossy(&code).into())
            }
        }
    }

    /// The signature of the crash, if there is one.
    pub fn crash(
        &self,
        input: &ToolInput,
        config: &Config,
        llvm: &dyn Llvm,
    ) -> Result<Option<String>> {
        match self.output(input, config, llvm) {
            Ok(_) => Ok(None),
            Err(Error::Crash(crash)) => Ok(Some(signature(&crash))),
            Err(error) => Err(error.into()),
        }
    }
}

/// What must stay the same for a crash to count as the same: its pass and its words, less the
/// numbers and the operands, which shrink with the code.
fn signature(crash: &tools::Crash) -> String {
    let summary = crash.summary();
    let operation = summary.split_once(" = ").map(|(_, operation)| operation);
    let words = operation.and_then(|words| words.split([' ', '<']).next()).unwrap_or(&summary);
    let words = words.replace(|character: char| character.is_ascii_digit(), "");
    format!("{}: {words}", crash.pass.as_deref().unwrap_or_default())
}
