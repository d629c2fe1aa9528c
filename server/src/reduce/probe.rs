//! The test that a reduction must keep passing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use lint::rules;
use protocol::request::Llvm;
use protocol::target::TargetChoice;
use protocol::tools::Emit;
use serde::{Deserialize, Serialize};
use syntax::TextSize;
use tools::{CodeOptions, Error, PassRunner, Scope, ToolInput};

use crate::config::{Config, Overrides};
use crate::files;

/// The subcommand by which `llvm-reduce` calls irlens back.
pub(crate) const COMMAND: &str = "reduce-probe";
/// The name of the file, beside the probe's, that holds the last candidate that passed.
pub(super) const BEST: &str = "best.ll";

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
    Crash(CrashTrigger, String),
}

/// What makes LLVM crash.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum CrashTrigger {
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
            Symptom::Crash(..) => false,
        });
        let document = lint::analyse(&document::decode(bytes), Arc::new(options));
        match &self.symptom {
            Symptom::Rule(name) => {
                let rule = rules::find(name).context("the rule is unknown")?;
                Ok(lint::check::reports(&document, rule, llvm))
            }
            Symptom::Crash(trigger, wanted) => {
                let input = ToolInput::new(&document, bytes, "", &Scope::Module(TextSize::new(0)))?;
                Ok(trigger.crash(&input, &config, llvm)?.as_ref() == Some(wanted))
            }
        }
    }
}

impl CrashTrigger {
    /// The signature of the crash, if there is one.
    pub fn crash(
        &self,
        input: &ToolInput,
        config: &Config,
        llvm: &dyn Llvm,
    ) -> Result<Option<String>> {
        let result = match self {
            Self::Passes(passes) => {
                let pipeline = config.pipelines().expand(passes)?;
                PassRunner { input, pipeline, remove_optnone: false, llvm }.preview().map(drop)
            }
            &Self::Compiling { level } => {
                let options = CodeOptions { level, relocation: None };
                tools::compile(input, Emit::Asm, options, llvm).map(drop)
            }
        };
        match result {
            Ok(()) => Ok(None),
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
