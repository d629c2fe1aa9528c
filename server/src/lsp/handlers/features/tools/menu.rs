//! The code actions and lenses that lead to the tools.
//!
//! An editor with pickers gets a short list. Any other gets every choice as an action of its own.

use document::{Group, PlacedItem, Severity};
use serde_json::{Value, json};
use syntax::{TextRange, lines};
use tools::Scope;
use tower_lsp_server::ls_types::{
    CodeActionKind, {self as lsp},
};

use super::{COMPILE, REDUCE, RUN, RUN_PASSES, SHOW_CFG, ScopeParams, passes};
use crate::lsp::handlers::feature::{Action, Lens};
use crate::lsp::handlers::routes;
use crate::lsp::state::{Snapshot, UNTRUSTED};

const PICK_PASSES: &str = "irlens.pickPasses";
const PICK_TARGET: &str = "irlens.pickCompileTarget";
const PICK_ARGUMENTS: &str = "irlens.pickArguments";
const SHOW_GRAPH: &str = "irlens.showGraph";

/// The targets on offer to an editor that cannot ask the user for one.
const TARGETS: [(&str, &str, Option<&str>); 6] = [
    ("x86-64", "x86_64-unknown-linux-gnu", None),
    ("AArch64", "aarch64-unknown-linux-gnu", None),
    ("RISC-V", "riscv64-unknown-linux-gnu", Some("generic-rv64")),
    ("WebAssembly", "wasm32-unknown-unknown", None),
    ("NVPTX", "nvptx64-nvidia-cuda", None),
    ("AMDGPU", "amdgcn-amd-amdhsa", Some("gfx900")),
];

const FULL_PIPELINE: &str = "default<O2>";
const MAX_EXAMPLES: usize = 8;
const MAX_NAME_LENGTH: usize = 48;

/// Makes the commands for one function or module.
struct CommandMenu<'a> {
    snapshot: &'a Snapshot,
    function: Option<PlacedItem<'a>>,
    scope: ScopeParams,
    /// What titles call the function or module.
    noun: String,
}

pub(super) fn actions(snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
    let Some(context) = snapshot.document.context_at(range.start()) else { return Vec::new() };
    let item = context.item;
    let is_inside = (item.entity_range + item.start).contains_inclusive(range.start());
    let menu = if item.body().is_some() && is_inside {
        CommandMenu::for_function(snapshot, item)
    } else {
        CommandMenu::for_module(snapshot, context.module.range())
    };
    let mut commands = Vec::new();
    let mut actions = Vec::new();
    if !context.module.is_partial() {
        let attributes = menu.function.and(item.function()).map_or(&[][..], |f| &f.attributes);
        if context.attributes(attributes).any(|attribute| attribute.is("optnone")) {
            actions.extend(menu.optnone_actions(item));
        }
        actions.extend(menu.passes());
        commands.extend([menu.pass_inspections(), menu.compiling(), menu.reducing(range)].concat());
        commands.extend(menu.running());
    }
    commands.extend(menu.graph(format!("Show the control-flow graph of {}", menu.noun)));
    let untrusted = (!snapshot.context.is_trusted()).then_some(UNTRUSTED);
    actions.extend(commands.into_iter().map(|command| {
        let runs = [RUN, PICK_ARGUMENTS].contains(&command.command.as_str());
        Action::command(CodeActionKind::REFACTOR, command).disabled(untrusted.filter(|_| runs))
    }));
    actions
}

pub(super) fn lenses(snapshot: &Snapshot) -> Vec<Lens> {
    if !snapshot.context.settings().code_lens.tools {
        return Vec::new();
    }
    let modules = snapshot.document.modules().filter(|module| !module.is_partial());
    let functions = modules.flat_map(|module| module.items()).filter(|item| item.body().is_some());
    let lenses = functions.flat_map(|item| {
        let menu = CommandMenu::for_function(snapshot, item);
        let optimize = if menu.has(PICK_PASSES) {
            menu.command("Optimize…", PICK_PASSES, json!({}))
        } else {
            menu.command("Optimize", RUN_PASSES, json!({"passes": FULL_PIPELINE}))
        };
        let run = (item.name() == Some("@main")).then(|| menu.command("Run", RUN, json!({})));
        let assembly = menu.command("Assembly", COMPILE, json!({}));
        let graph = menu.graph("Graph".into()).filter(|_| menu.has(SHOW_GRAPH));
        let range = TextRange::empty(item.start + item.entity_range.start());
        [run, Some(optimize), Some(assembly), graph]
            .into_iter()
            .flatten()
            .map(move |command| Lens { range, command: Some(command) })
    });
    lenses.collect()
}

impl<'a> CommandMenu<'a> {
    fn for_function(snapshot: &'a Snapshot, item: PlacedItem<'a>) -> Self {
        let position = Some(snapshot.position(item.start + item.entity_range.start()));
        let scope = ScopeParams { position, ..ScopeParams::default() };
        Self { snapshot, function: Some(item), scope, noun: short(item.name().unwrap_or("@")) }
    }

    fn for_module(snapshot: &'a Snapshot, module: TextRange) -> Self {
        let scope = ScopeParams {
            module: Some(snapshot.position(module.start())),
            ..ScopeParams::default()
        };
        Self { snapshot, function: None, scope, noun: "the module".into() }
    }

    fn has(&self, picker: &str) -> bool {
        self.snapshot.context.has_command(picker)
    }

    fn command(&self, title: impl Into<String>, name: &str, mut argument: Value) -> lsp::Command {
        if let (Some(argument), Value::Object(scope)) =
            (argument.as_object_mut(), json!(self.scope))
        {
            argument.extend(scope);
            argument.insert("uri".into(), json!(self.snapshot.uri));
        }
        routes::command(title, name, argument)
    }

    fn optnone_actions(&self, item: PlacedItem) -> [Action; 2] {
        let offset = item.start + item.entity_range.start();
        let scopes = [
            (self.noun.as_str(), Scope::FunctionAt(offset)),
            ("every function", Scope::Module(offset)),
        ];
        scopes.map(|(noun, scope)| {
            let title = format!("Remove optnone from {noun}, so that passes can work");
            let edits = move |snapshot: &Snapshot| passes::without_optnone(snapshot, &scope);
            Action::lazy(title, CodeActionKind::REFACTOR_REWRITE, edits)
        })
    }

    fn passes(&self) -> Vec<Action> {
        let noun = &self.noun;
        let rewrite = |command| Action::command(CodeActionKind::REFACTOR_REWRITE, command);
        let show = |verb: &str, passes: &str, mode: &str| {
            let title = format!("{verb} {} on {noun}", short(passes));
            rewrite(self.command(title, RUN_PASSES, json!({"passes": passes, "mode": mode})))
        };
        let pipelines: Vec<_> = passes::favourites(self.snapshot).map(|entry| entry.name).collect();
        if self.has(PICK_PASSES) {
            let other =
                self.command(format!("Run other passes on {noun}…"), PICK_PASSES, json!({}));
            let reviews = pipelines.iter().map(|passes| show("Run", passes, "review"));
            return reviews.chain([rewrite(other)]).collect();
        }
        let apply = |passes: &String| {
            let title = format!("Apply {} to {noun}", short(passes));
            let params = passes::Params::new(self.scope.clone(), passes.clone());
            let edits = move |snapshot: &Snapshot| passes::applied(snapshot, &params);
            Action::lazy(title, CodeActionKind::REFACTOR_REWRITE, edits)
        };
        let previews = pipelines.iter().map(|passes| show("Preview", passes, "diff"));
        previews.chain(pipelines.iter().map(apply)).collect()
    }

    /// Commands that inspect the test's own pipeline, or else the whole optimizer.
    fn pass_inspections(&self) -> Vec<lsp::Command> {
        let own = passes::favourites(self.snapshot).next().filter(|entry| entry.kind == "lit");
        let passes = own.map_or(FULL_PIPELINE.into(), |entry| entry.name);
        let run = format!("{} on {}", short(&passes), self.noun);
        let inspect =
            |title, mode| self.command(title, RUN_PASSES, json!({"passes": passes, "mode": mode}));
        let mut commands = vec![
            inspect(format!("Step through {run}"), "steps"),
            inspect(format!("Show the remarks of {run}"), "remarks"),
        ];
        if !self.has(PICK_PASSES) {
            commands.push(inspect(format!("Show which pass makes each line, in {run}"), "blame"));
        }
        commands
    }

    fn compiling(&self) -> Vec<lsp::Command> {
        let noun = &self.noun;
        let mut commands =
            vec![self.command(format!("Show the assembly of {noun}"), COMPILE, json!({}))];
        if self.has(PICK_TARGET) {
            commands.push(self.command(
                format!("Compile {noun} for a target…"),
                PICK_TARGET,
                json!({}),
            ));
        } else {
            commands.extend(TARGETS.map(|(name, triple, cpu)| {
                let title = format!("Show the {name} assembly of {noun}");
                self.command(title, COMPILE, json!({"triple": triple, "cpu": cpu}))
            }));
        }
        if self.function.is_none() {
            commands.push(self.command("Write an object file", COMPILE, json!({"emit": "obj"})));
            if !self.snapshot.is_read_only() {
                commands.push(self.command("Write bitcode", COMPILE, json!({"emit": "bitcode"})));
            }
        }
        commands
    }

    fn running(&self) -> Vec<lsp::Command> {
        let Some(item) = self.function else { return Vec::new() };
        let title = format!("Run {}", self.noun);
        let takes_none = item.function().is_some_and(|function| function.parameters.is_empty());
        let run =
            |title, arguments: &[String]| self.command(title, RUN, json!({"arguments": arguments}));
        let mut commands = Vec::new();
        if takes_none || item.name() == Some("@main") {
            commands.push(run(title.clone(), &[]));
        }
        commands.extend(
            example_arguments(item)
                .map(|words| run(format!("{title} with {}", short(&words.join(" "))), &words)),
        );
        if !takes_none && self.has(PICK_ARGUMENTS) {
            commands.push(self.command(
                format!("{title} with arguments…"),
                PICK_ARGUMENTS,
                json!({}),
            ));
        }
        commands
    }

    fn graph(&self, title: String) -> Option<lsp::Command> {
        let name = if self.has(SHOW_GRAPH) { SHOW_GRAPH } else { SHOW_CFG };
        self.function.map(|_| self.command(title, name, json!({})))
    }

    fn reducing(&self, range: TextRange) -> Vec<lsp::Command> {
        let reduce = |keep: &str, what: &str| {
            self.command(format!("Reduce the file, keeping {what}"), REDUCE, json!({"keep": keep}))
        };
        let shown = self.snapshot.shown_diagnostics().into_iter();
        let rules =
            shown.filter(|found| found.range.intersect(range).is_some()).map(|found| found.rule);
        let rules = rules.filter(|rule| rule.severity == Severity::Warning);
        let rules = rules.filter(|rule| !matches!(rule.group, Group::Verify | Group::Lit));
        let names = itertools::Itertools::unique(rules.map(|rule| rule.name));
        let crash = self.function.is_none().then(|| reduce("crash", "a crash of LLVM"));
        names.map(|name| reduce(name, name)).chain(crash).collect()
    }
}

/// The words of each `; arguments: 3 4` above a function, by which any editor can pass arguments.
fn example_arguments(item: PlacedItem<'_>) -> impl Iterator<Item = Vec<String>> {
    let above = &item.item().text()[..item.entity_range.start().into()];
    let examples = lines::split(above)
        .filter_map(|line| line.trim_start_matches([';', ' ']).strip_prefix("arguments:"));
    examples.take(MAX_EXAMPLES).map(|words| words.split_whitespace().map(Into::into).collect())
}

fn short(name: &str) -> String {
    document::wording::shortened(name, MAX_NAME_LENGTH)
}
