//! Compiling and running.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use ir::Triple;
use protocol::target::TargetChoice;
use protocol::tools::{Call, Emit, Relocation, Termination};
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tools::{AssemblyStyle, CodeOptions, Compiled, Program, Scope, ToolInput};

use super::{RunLineParams, ScopeParams, show_notes, stem, tool_input};
use crate::lsp::handlers::features::editing;
use crate::lsp::state::{Page, Product, Snapshot, Tool};
use crate::{files, report};

#[derive(Deserialize)]
pub(super) struct CompileParams {
    #[serde(flatten)]
    scope: ScopeParams,
    #[serde(flatten)]
    code: CodeParams,
    #[serde(default)]
    emit: Emit,
    output: Option<PathBuf>,
    /// Whether the view opens next to the last one.
    #[serde(default)]
    apart: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CodeParams {
    #[serde(flatten)]
    target: TargetChoice,
    #[serde(flatten)]
    run: RunLineParams,
    /// The optimization level: 0 to 3, as a number or a string.
    level: Option<Value>,
    relocation_model: Option<Relocation>,
    #[serde(default)]
    raw: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunParams {
    #[serde(flatten)]
    scope: ScopeParams,
    #[serde(default)]
    arguments: Vec<String>,
    /// The arguments as a user typed them, in place of `arguments`.
    line: Option<String>,
    time_limit: Option<u32>,
}

impl CodeParams {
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

    fn assembly(
        &self,
        snapshot: &Snapshot,
        scope: &Scope,
        input: &ToolInput,
    ) -> Result<Compiled<Product>> {
        // An editor that cannot link the lines gets them quoted.
        let is_linked = snapshot.context.capabilities().extensions.views;
        let style = AssemblyStyle { is_raw: self.raw, quotes_source: !is_linked };
        let Compiled { product, notes } =
            tools::assembly_view(input, self.options()?, style, snapshot.llvm())?;
        let page = Page::new(&self.view_name(&stem(snapshot, input)), product);
        let origins = if is_linked { editing::origins(snapshot, scope) } else { Value::Null };
        Ok(Compiled { product: page.with_data(origins).into(), notes })
    }

    fn view_name(&self, stem: &str) -> String {
        let TargetChoice { triple, cpu, .. } = &self.target;
        let architecture = triple.as_deref().map(Triple::architecture_name);
        let line = self.run.run_line.map(|line| format!("run-{line}"));
        let words = [Some(stem), architecture, cpu.as_deref(), line.as_deref(), Some("s")];
        words.into_iter().flatten().collect::<Vec<_>>().join(".")
    }
}

pub(super) fn compile(snapshot: &Snapshot, params: CompileParams) -> Result<Value> {
    let scope = params.scope.scope(snapshot);
    let input = params.code.tool_input(snapshot, &scope)?;
    let progress = snapshot.context.progress("Compiling");
    if params.emit != Emit::Asm || params.output.is_some() {
        return write(snapshot, &input, &params);
    }
    let Compiled { product, notes } = params.code.assembly(snapshot, &scope, &input)?;
    drop(progress);
    show_notes(&snapshot.context, &notes);
    snapshot.show_live((Tool::Assembly, params.code), &scope, product, params.apart)?;
    Ok(Value::Null)
}

pub(super) fn view(snapshot: &Snapshot, params: &CodeParams, scope: &Scope) -> Result<Product> {
    Ok(params.assembly(snapshot, scope, &params.tool_input(snapshot, scope)?)?.product)
}

fn write(snapshot: &Snapshot, input: &ToolInput, params: &CompileParams) -> Result<Value> {
    let beside = || Some(snapshot.path()?.with_extension(extension(params.emit)));
    let path = params.output.clone().or_else(beside);
    let path = path.context("save the file first, so that the result has a place beside it")?;
    let is_input = |own| own == path || files::is_same_file(fs::metadata(own), fs::metadata(&path));
    if snapshot.path().is_some_and(is_input) {
        bail!("the result would overwrite {}", path.display());
    }
    let code = tools::compile(input, params.emit, params.code.options()?, snapshot.llvm())?;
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
    let typed = params.line.map(|line| split_arguments(&line).context("a quote is not closed"));
    let call = Call {
        arguments: typed.transpose()?.unwrap_or(params.arguments),
        stdin: Default::default(),
        folder: snapshot.path().and_then(|path| Some(path.parent()?.to_str()?.into())),
        time_limit: Duration::from_secs(seconds.into()),
    };
    let progress = snapshot.context.progress(&format!("Running {function}"));
    let Compiled { product, mut notes } = tools::run(&input, call, snapshot.llvm())?;
    drop(progress);

    let mut ending = report::tools::termination(function, &product.termination, seconds);
    if let (Termination::Crashed(_), Some(row)) = (&product.termination, product.site.stack.first())
    {
        ending += &format!(", on line {row}");
    }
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

/// Splits a line as a shell does. A comma after an argument is dropped, as in `3, "two words"`.
pub(super) fn split_arguments(line: &str) -> Option<Vec<String>> {
    static COMMA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"("(?:\\.|[^"\\])*"|'[^']*'|\\.)|,(\s)"#).expect("it is valid")
    });
    shlex::split(&COMMA.replace_all(line, "$1$2"))
}

fn extension(emit: Emit) -> &'static str {
    match emit {
        Emit::Asm => "s",
        Emit::Obj => "o",
        Emit::Bitcode => "bc",
    }
}
