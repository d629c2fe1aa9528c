//! Compiling and running.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use ir::Triple;
use parking_lot::Mutex;
use protocol::target::TargetChoice;
use protocol::tools::{Call, Emit, Relocation};
use serde::Deserialize;
use serde_json::{Value, json};
use tools::{AssemblyStyle, CodeOptions, Compiled, GeneratedText, Program, Scope, ToolInput};

use super::{RunLineParams, ScopeParams, show_notes, stem, tool_input};
use crate::lsp::state::Snapshot;
use crate::{files, report};

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CompileParams {
    #[serde(flatten)]
    scope: ScopeParams,
    #[serde(flatten)]
    target: TargetChoice,
    #[serde(flatten)]
    run: RunLineParams,
    #[serde(default)]
    emit: Emit,
    /// The optimization level: 0 to 3, as a number or a string.
    level: Option<Value>,
    relocation_model: Option<Relocation>,
    #[serde(default)]
    raw: bool,
    output: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunParams {
    #[serde(flatten)]
    scope: ScopeParams,
    #[serde(default)]
    arguments: Vec<String>,
    time_limit: Option<u32>,
}

impl CompileParams {
    fn options(&self) -> Result<CodeOptions> {
        let level = match self.level.as_ref().map(|level| level.to_string().replace(['"', 'O'], ""))
        {
            None => None,
            Some(level) if let Ok(level @ 0..=3) = level.parse() => Some(level),
            Some(level) => bail!("the level is `{level}`, and must be 0 to 3"),
        };
        Ok(CodeOptions { level, relocation: self.relocation_model })
    }

    /// The input to compile, for the command's own target if it names one.
    fn tool_input(&self, snapshot: &Snapshot, scope: &Scope) -> Result<ToolInput> {
        self.run.tool_input(snapshot, scope, Program::Llc, &self.target)
    }

    fn view(&self, snapshot: &Snapshot, input: &ToolInput) -> Result<Compiled<GeneratedText>> {
        // An editor that cannot link the lines gets them quoted.
        let is_linked = snapshot.context.capabilities().extensions.views;
        let style = AssemblyStyle { is_raw: self.raw, quotes_source: !is_linked };
        Ok(tools::assembly_view(input, self.options()?, style, snapshot.llvm())?)
    }
}

pub(super) fn compile(snapshot: &Snapshot, params: CompileParams) -> Result<Value> {
    let scope = params.scope.scope(snapshot);
    let input = params.tool_input(snapshot, &scope)?;
    let progress = snapshot.context.progress("Compiling");
    if params.emit != Emit::Asm || params.output.is_some() {
        return write(snapshot, &input, &params);
    }
    let Compiled { product, notes } = params.view(snapshot, &input)?;
    drop(progress);
    show_notes(&snapshot.context, &notes);

    let TargetChoice { triple, cpu, .. } = &params.target;
    let architecture = triple.as_deref().map(Triple::architecture_name);
    let stem = stem(snapshot, &input);
    let line = params.run.run_line.map(|line| format!("run-{line}"));
    let name = [Some(stem.as_str()), architecture, cpu.as_deref(), line.as_deref(), Some("s")];
    let name = name.into_iter().flatten().collect::<Vec<_>>().join(".");
    // A position would not follow the function through edits.
    let scope = input.function().map_or(scope, |name| Scope::Function(name.into()));
    let (first, latest) = (Mutex::new(Some(product)), Mutex::new(String::new()));
    let follow = move |snapshot: &Snapshot| {
        let again = || params.view(snapshot, &params.tool_input(snapshot, &scope)?);
        match first.lock().take().map_or_else(|| again().map(|new| new.product), Ok) {
            Ok(view) => {
                latest.lock().clone_from(&view.text);
                Ok(view)
            }
            Err(error) if snapshot.context.is_cancelled() => Err(error),
            Err(error) => Ok(out_of_date(&latest.lock(), &error)),
        }
    };
    snapshot.show(&snapshot.live_view(&name, follow)?)?;
    Ok(Value::Null)
}

/// The last assembly, marked as out of date. It stays in view while the file is broken.
fn out_of_date(latest: &str, error: &anyhow::Error) -> GeneratedText {
    let (title, code) = latest.split_once('\n').unwrap_or_default();
    let reason = error.to_string().replace('\n', ": ");
    format!("{title}; OUT OF DATE: {reason}\n{code}").into()
}

fn write(snapshot: &Snapshot, input: &ToolInput, params: &CompileParams) -> Result<Value> {
    let beside = || Some(snapshot.path()?.with_extension(extension(params.emit)));
    let path = params.output.clone().or_else(beside);
    let path = path.context("save the file first, so that the result has a place beside it")?;
    let is_input = |own| own == path || files::is_same_file(fs::metadata(own), fs::metadata(&path));
    if snapshot.path().is_some_and(is_input) {
        bail!("the result would overwrite {}", path.display());
    }
    let code = tools::compile(input, params.emit, params.options()?, snapshot.llvm())?;
    files::write(&path, &code.product)
        .with_context(|| format!("cannot write {}", path.display()))?;
    show_notes(
        &snapshot.context,
        &[vec![format!("Wrote {}", path.display())], code.notes].concat(),
    );
    Ok(json!({"path": path}))
}

pub(super) fn run(snapshot: &Snapshot, params: RunParams) -> Result<Value> {
    snapshot.context.require_trust()?;
    let scope = match params.scope.scope(snapshot) {
        Scope::Module(_) => Scope::Function("main".into()),
        scope => scope,
    };
    let input = tool_input(snapshot, &snapshot.document, &scope)?;
    let function = input.function().unwrap_or_default();
    let seconds = params.time_limit.unwrap_or(tools::RUN_TIME_LIMIT);
    let call = Call {
        arguments: params.arguments,
        stdin: Default::default(),
        folder: snapshot.path().and_then(|path| Some(path.parent()?.to_str()?.into())),
        time_limit: Duration::from_secs(seconds.into()),
    };
    let progress = snapshot.context.progress(&format!("Running {function}"));
    let Compiled { product, mut notes } = tools::run(&input, call, snapshot.llvm())?;
    drop(progress);

    let ending = report::tools::termination(function, &product.termination, seconds);
    let streams = [&product.stdout, &product.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let output = streams.concat();
    if output.is_empty() {
        notes.insert(0, ending.clone());
    } else {
        let gap = if output.ends_with('\n') { "" } else { "\n" };
        let name = format!("{}.output.txt", stem(snapshot, &input));
        snapshot.show(&snapshot.view(&name, format!("{output}{gap}\n[{ending}]\n")))?;
    }
    show_notes(&snapshot.context, &notes);
    Ok(json!({"output": output, "ending": ending}))
}

fn extension(emit: Emit) -> &'static str {
    match emit {
        Emit::Asm => "s",
        Emit::Obj => "o",
        Emit::Bitcode => "bc",
    }
}
