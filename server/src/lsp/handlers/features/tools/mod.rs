//! Passes, compiling, running, the control-flow graph and reducing.

mod code;
mod graph;
mod menu;
mod passes;
mod reduce;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use document::{Document, Options};
use protocol::bitcode::Disassemble;
use protocol::target::TargetChoice;
use protocol::tools::{ListProcessors, ListTargets};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use syntax::TextRange;
use tools::{Program, Scope, ToolChoice, ToolInput};
use tower_lsp_server::ls_types as lsp;

use crate::files;
use crate::lsp::handlers::feature::{Action, Feature, Lens};
use crate::lsp::handlers::routes::Routes;
use crate::lsp::state::{Product, Recipe, RequestContext, Snapshot, Tool};

pub(super) const RUN_PASSES: &str = "irlens.runPasses";
pub(super) const COMPILE: &str = "irlens.compile";
const RUN: &str = "irlens.run";
const SHOW_CFG: &str = "irlens.showCfg";
const REDUCE: &str = "irlens.reduce";

pub struct Tools;

impl Feature for Tools {
    fn routes(&self, routes: &mut Routes) {
        routes.command(RUN_PASSES, passes::run);
        routes.global_command("irlens.findPass", passes::find);
        routes.command(COMPILE, code::compile);
        routes.command(RUN, code::run);
        routes.command(SHOW_CFG, graph::show);
        routes.command(REDUCE, reduce::run);
        routes.request("irlens/cfg", graph::data);
        routes.global("irlens/passes", passes::list);
        routes.global("irlens/targets", |context, _: IgnoredAny| {
            Ok(context.llvm().send(&ListTargets)?)
        });
        routes.global("irlens/cpus", cpus);
        routes.global("irlens/disassemble", disassemble);
    }

    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        menu::actions(snapshot, range)
    }

    fn lenses(&self, snapshot: &Snapshot) -> Vec<Lens> {
        Vec::from_iter(menu::debug_lens(snapshot))
    }

    fn view(&self, snapshot: &Snapshot, recipe: &Recipe, scope: &Scope) -> Option<Result<Product>> {
        Some(match recipe.tool {
            Tool::Assembly => recipe.params().and_then(|it| code::view(snapshot, &it, scope)),
            Tool::Graph => recipe.params().and_then(|it| graph::view(snapshot, it, scope)),
            Tool::Passes => recipe.params().and_then(|it| passes::view(snapshot, &it, scope)),
            _ => return None,
        })
    }
}

/// What a command works on: a function, by its name or a position in it, or else a module.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct ScopeParams {
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<lsp::Position>,
    /// In a file of several modules, a position in the one that is meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<lsp::Position>,
}

impl ScopeParams {
    /// The scope in a document. A position outside any function means the module there.
    fn scope(&self, snapshot: &Snapshot) -> Scope {
        let is_in_function = |&offset: &_| {
            snapshot.document.context_at(offset).is_some_and(|found| found.item.body().is_some())
        };
        let position = self.position.map(|position| snapshot.offset(position));
        match (&self.function, position.filter(is_in_function)) {
            (_, Some(offset)) => Scope::FunctionAt(offset),
            (Some(name), _) => Scope::Function(name.clone()),
            _ => Scope::Module(
                position.or(self.module.map(|at| snapshot.offset(at))).unwrap_or_default(),
            ),
        }
    }
}

/// How a command follows a test's RUN line.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RunLineParams {
    /// The RUN line, from 1, in place of the document's.
    run_line: Option<usize>,
    /// Further flags for LLVM's program. They may load code, so they need a trusted workspace.
    llvm_args: Vec<String>,
}

impl RunLineParams {
    /// The input for `program`, with the command's own `target` if it names one.
    fn tool_input(
        &self,
        snapshot: &Snapshot,
        scope: &Scope,
        program: Program,
        target: &TargetChoice,
    ) -> Result<ToolInput> {
        if !self.llvm_args.is_empty() {
            snapshot.context.require_trust()?;
        }
        let (usual, text) = (snapshot.document.options(), snapshot.document.text());
        let mut options =
            Options { run_line: self.run_line.or(usual.run_line), ..Options::clone(usual) };
        if *target != TargetChoice::default() {
            let triple = target.triple.clone().or(usual.target.triple.clone());
            options.target = TargetChoice { triple, ..target.clone() };
        }
        let other = (options != **usual).then(|| lint::analyse(&text, Arc::new(options)));
        let document = other.as_ref().unwrap_or(&snapshot.document);
        let has_use = document.is_lit_test() || !self.llvm_args.is_empty();
        let has_programs = has_use && snapshot.llvm().has_programs();
        let choice = Some(ToolChoice { program, extra_flags: &self.llvm_args, has_programs });
        Ok(ToolInput::for_tool(document, text.as_bytes(), &file_name(snapshot), scope, choice)?)
    }
}

fn tool_input(snapshot: &Snapshot, document: &Document, scope: &Scope) -> Result<ToolInput> {
    Ok(ToolInput::new(document, document.text().as_bytes(), &file_name(snapshot), scope)?)
}

fn file_name(snapshot: &Snapshot) -> String {
    let name = snapshot.path().and_then(|path| Some(path.file_name()?.to_string_lossy().into()));
    name.unwrap_or_else(|| "untitled.ll".into())
}

/// The stem of the names of an input's views.
fn stem(snapshot: &Snapshot, input: &ToolInput) -> String {
    match input.function() {
        Some(function) => function[1..].into(),
        None => file_name(snapshot).trim_end_matches(".ll").into(),
    }
}

fn show_notes(context: &RequestContext, notes: &[String]) {
    if !notes.is_empty() {
        context.inform(notes.join("; "));
    }
}

fn cpus(context: &RequestContext, request: ListProcessors) -> Result<Vec<String>> {
    Ok(context.llvm().send(&request)?.map_err(|reason| anyhow!(reason))?.cpus)
}

#[derive(Deserialize)]
struct BitcodeFile {
    path: PathBuf,
}

fn disassemble(context: &RequestContext, BitcodeFile { path }: BitcodeFile) -> Result<Value> {
    let cannot = || format!("cannot read {}", path.display());
    let bitcode = files::read(&path).with_context(cannot)?;
    let text = context.llvm().send(&Disassemble { bitcode })?;
    let text = text.map_err(|message| anyhow!(message)).with_context(cannot)?;
    Ok(json!({"text": document::decode(&text)}))
}
