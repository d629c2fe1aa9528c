//! The verdicts on rewrites: a lens and hints on `@src` and `@tgt`, and views of proofs.

use anyhow::{Context as _, Result, ensure};
use document::Context;
use itertools::Itertools;
use prove::{Counterexample, Verdict};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use syntax::{TextRange, TextSize};
use tools::{PassRunner, Program, Scope, ToolChoice, ToolInput, find_function};
use tower_lsp_server::ls_types as lsp;

use crate::lsp::convert::markdown;
use crate::lsp::handlers::feature::{Action, Feature, Section, Shelf};
use crate::lsp::handlers::routes::{FilePosition, Routes, command};
use crate::lsp::jobs::deferred;
use crate::lsp::state::{Page, Product, Recipe, RequestContext, Snapshot, Tool};
use crate::proving::passes::Optimization;
use crate::proving::report::{self, Report};
use crate::proving::{Prover, Unit};

const PROVE: &str = "irlens.prove";
/// The editor's command that starts the debugger.
const DEBUG: &str = "irlens.debug";

pub struct Proofs;

/// The passes of a view, as its recipe has them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Passes {
    passes: Option<String>,
    run_line: Option<usize>,
    #[serde(default)]
    llvm_args: Vec<String>,
    #[serde(default)]
    remove_optnone: bool,
}

#[derive(Deserialize)]
struct ViewParams {
    uri: lsp::Uri,
}

impl Feature for Proofs {
    fn routes(&self, routes: &mut Routes) {
        routes.command(PROVE, |snapshot, at: FilePosition| {
            show(snapshot, None, &Scope::FunctionAt(snapshot.offset(at.position)))
        });
        routes.global_command("irlens.provePasses", show_for_view);
    }

    fn lens_part(&self, snapshot: &Snapshot, function: &Context) -> Option<lsp::Command> {
        let report = current(snapshot, function)?;
        let title =
            report.map_or("proving…".into(), |it| format!("rewrite {}", it.verdict.name()));
        Some(show_command(snapshot, title, function))
    }

    fn hover(&self, snapshot: &Snapshot, offset: TextSize) -> Vec<Section> {
        let section = || {
            let function = snapshot.document.context_at(offset)?;
            let name = function.item.definition.map(|it| it.range + function.item.start);
            let range = name.filter(|name| name.contains_inclusive(offset))?;
            Some(Section {
                range,
                markdown: markdown::message(&current(snapshot, &function)??.summary()),
            })
        };
        section().into_iter().collect()
    }

    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        let Some(function) = snapshot.document.context_at(range.start()) else { return Vec::new() };
        let Some(names) = names(snapshot, &function) else { return Vec::new() };
        let show = show_command(
            snapshot,
            format!("Prove that {} refines {}", names[1], names[0]),
            &function,
        );
        let mut actions =
            vec![Action::command(lsp::CodeActionKind::REFACTOR, show).on(Shelf::Views)];
        if let Some(Some(Report { verdict: Verdict::Incorrect(found), .. })) =
            current(snapshot, &function)
        {
            actions.extend(found.repair.iter().filter(|_| !snapshot.is_read_only()).map(
                |repair| {
                    let title = format!(
                        "Drop `{}` on line {}, which makes the rewrite correct",
                        repair.flag, repair.line
                    );
                    Action::edit(title, lsp::CodeActionKind::QUICKFIX, vec![repair.edit.clone()])
                        .on(Shelf::Fixes)
                },
            ));
            actions
                .extend(names.iter().rev().filter_map(|name| debug_action(snapshot, name, &found)));
        }
        actions
    }

    /// The values of a counterexample, beside the lines that give them.
    fn inlay_hints(&self, snapshot: &Snapshot, range: TextRange) -> Vec<lsp::InlayHint> {
        let (range, mut hints) = (snapshot.in_view(range), Vec::new());
        for module in snapshot.document.modules().filter(|it| it.range().intersect(range).is_some())
        {
            for item in module
                .items_from(range.start().max(module.range().start()))
                .take_while(|it| it.start <= range.end())
            {
                let Some(Some(report)) = current(snapshot, &Context::new(module, item)) else {
                    continue;
                };
                let Verdict::Incorrect(found) = &report.verdict else { continue };
                let inputs = found
                    .arguments
                    .iter()
                    .map(|it| format!("{} = {}", it.name, it.value))
                    .join(", ");
                let opening =
                    item.body().map(|body| body.range.start() + item.start + TextSize::of('{'));
                // In a loop, the last value is the one that led to the difference.
                let lines = found.runs.iter().flatten().rev().unique_by(|line| line.range);
                let values = lines
                    .filter(|line| item.range().contains_range(line.range))
                    .map(|line| (line.range.end(), line.outcome.clone()));
                let shown = values
                    .chain(opening.map(|at| (at, inputs)))
                    .filter(|(at, text)| !text.is_empty() && range.contains_inclusive(*at));
                hints.extend(
                    shown.sorted().map(|(at, text)| hint(snapshot, at, text, &found.reason)),
                );
            }
        }
        hints
    }

    fn view(&self, snapshot: &Snapshot, recipe: &Recipe, scope: &Scope) -> Option<Result<Product>> {
        (recipe.tool == Tool::Proof)
            .then(|| view(snapshot, recipe.params::<Option<Passes>>()?.as_ref(), scope))
    }
}

/// The names of the source and the target, if the function is one of them.
fn names(snapshot: &Snapshot, function: &Context) -> Option<[String; 2]> {
    prove::counterpart(&function.item)?;
    let unit = Unit::new(&snapshot.document, function.module);
    Some(unit.pair_of(function.item.key()?)?.map(|it| it.name().into()))
}

/// For a function of a pair, the verdict on this version, if it is in yet.
fn current(snapshot: &Snapshot, function: &Context) -> Option<Option<Report>> {
    prove::counterpart(&function.item).filter(|_| snapshot.context.settings().code_lens.proofs)?;
    let unit = Unit::new(&snapshot.document, function.module);
    let [source, _] = unit.pair_of(function.item.key()?)?;
    let range = source.item.entity_range + source.item.start;
    let work =
        move |snapshot: &Snapshot| prove_pair(snapshot, &Scope::FunctionAt(range.start())).ok();
    Some(deferred::background(snapshot, "a proof", range, work).flatten())
}

fn prover(snapshot: &Snapshot) -> Result<Prover> {
    Ok(Prover::new(&snapshot.context.session.pool, snapshot.context.cancel.clone())?)
}

fn prove_pair(snapshot: &Snapshot, scope: &Scope) -> Result<Report> {
    let function = find_function(&snapshot.document, scope)?;
    let unit = Unit::new(&snapshot.document, function.module);
    let pair = function.item.key().and_then(|key| unit.pair_of(key));
    let pair = pair.context("this works in a pair of functions such as `@src` and `@tgt`")?;
    Ok(Report::new(pair, None, prover(snapshot)?.prove(pair)))
}

fn prove_passes(snapshot: &Snapshot, passes: &Passes, scope: &Scope) -> Result<Vec<Report>> {
    if !passes.llvm_args.is_empty() {
        snapshot.context.require_trust()?;
    }
    let (text, usual) = (snapshot.document.text(), snapshot.document.options());
    let options =
        document::Options { run_line: passes.run_line.or(usual.run_line), ..(**usual).clone() };
    let other = (options != **usual).then(|| lint::analyse(&text, options.into()));
    let document = other.as_ref().unwrap_or(&snapshot.document);
    let (offset, wanted) = match scope {
        &Scope::Module(offset) => (offset, None),
        _ => find_function(document, scope).map(|it| (it.item.start, it.item.key()))?,
    };
    let (pipeline, named, llvm) =
        (passes.passes.as_deref(), snapshot.config().pipelines(), snapshot.llvm());
    let has_programs =
        (document.is_lit_test() || !passes.llvm_args.is_empty()) && llvm.has_programs();
    let choice = ToolChoice {
        program: Program::Opt(pipeline),
        extra_flags: &passes.llvm_args,
        has_programs,
    };
    let input = &ToolInput::for_tool(
        document,
        text.as_bytes(),
        "proof.ll",
        &Scope::Module(offset),
        Some(choice),
    )?;
    let runner = PassRunner {
        input,
        pipeline: input.pipeline(pipeline, named)?,
        remove_optnone: passes.remove_optnone,
        llvm,
    };
    let (optimization, prover) = (Optimization::run(runner, named)?, prover(snapshot)?);
    let keys = optimization.functions(wanted)?;
    Ok(keys.into_par_iter().filter_map(|key| optimization.prove(key, &prover)).collect())
}

fn view(snapshot: &Snapshot, passes: Option<&Passes>, scope: &Scope) -> Result<Product> {
    let reports = match passes {
        Some(passes) => prove_passes(snapshot, passes, scope)?,
        None => vec![prove_pair(snapshot, scope)?],
    };
    ensure!(!snapshot.context.is_cancelled(), "the proof was cancelled");
    let (name, mut text) = match &reports[..] {
        [only] => (&only.function[..], String::new()),
        all => ("module", format!("{}\n\n", report::tally(all.iter().map(|it| &it.verdict)))),
    };
    text.extend(reports.iter().map(Report::text));
    Ok(Page::new(&format!("{name}.proof.txt"), text).into())
}

fn show(snapshot: &Snapshot, passes: Option<Passes>, scope: &Scope) -> Result<()> {
    let progress = snapshot.context.progress("Proving");
    let product = view(snapshot, passes.as_ref(), scope)?;
    drop(progress);
    snapshot.show_live((Tool::Proof, passes), scope, product, false)
}

fn show_for_view(context: &RequestContext, ViewParams { uri }: ViewParams) -> Result<()> {
    let (_, snapshot, recipe, scope) = context.view_origin(&uri)?;
    ensure!(recipe.tool == Tool::Passes, "this works in a view of what some passes do");
    show(&snapshot, Some(recipe.params()?), &scope)
}

fn show_command(snapshot: &Snapshot, title: String, function: &Context) -> lsp::Command {
    let position = snapshot.position(function.item.entity_range.start() + function.item.start);
    command(title, PROVE, FilePosition { uri: snapshot.uri.clone(), position })
}

fn debug_action(snapshot: &Snapshot, function: &str, found: &Counterexample) -> Option<Action> {
    let is_offered =
        snapshot.context.has_command(DEBUG) && snapshot.context.require_trust().is_ok();
    let arguments = found.debugger_arguments.as_ref().filter(|_| is_offered)?;
    let launch =
        json!({"uri": snapshot.uri, "function": function, "parameters": [], "args": arguments});
    let debug = command(format!("Debug {function} on the counterexample"), DEBUG, launch);
    Some(Action::command(lsp::CodeActionKind::REFACTOR, debug).on(Shelf::Tools))
}

fn hint(snapshot: &Snapshot, offset: TextSize, text: String, reason: &str) -> lsp::InlayHint {
    lsp::InlayHint {
        position: snapshot.position(offset),
        label: lsp::InlayHintLabel::String(text),
        kind: None,
        text_edits: None,
        tooltip: Some(lsp::InlayHintTooltip::String(markdown::unmarked(reason))),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    }
}
