//! The actions that lead to the tools.
//!
//! An editor with pickers gets a short list. Any other gets every choice as an action of its own.

use document::{Group, PlacedItem, Severity};
use ide::debug_info::attached;
use ir::{Key, Namespace};
use serde_json::{Value, json};
use syntax::{TextRange, lines};
use tools::Scope;
use tower_lsp_server::ls_types::{
    CodeActionKind, {self as lsp},
};

use super::code::split_arguments;
use super::{COMPILE, REDUCE, RUN, RUN_PASSES, SHOW_CFG, ScopeParams, passes};
use crate::lsp::handlers::feature::{Action, Lens, Shelf};
use crate::lsp::handlers::routes;
use crate::lsp::state::{Snapshot, UNTRUSTED};

const PICK_PASSES: &str = "irlens.pickPasses";
const PICK_TARGET: &str = "irlens.pickCompileTarget";
const PICK_ARGUMENTS: &str = "irlens.pickArguments";
const COMPARE_PASSES: &str = "irlens.passes.compare";
const COMPARE_TARGETS: &str = "irlens.assembly.compare";
const DEBUG: &str = "irlens.debug";
const WITH_SOURCE: &str = "irlens.assembly.withSource";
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
    let on = |shelf| move |command| Action::command(CodeActionKind::REFACTOR, command).on(shelf);
    if context.module.is_partial() {
        return Vec::from_iter(menu.graph().map(on(Shelf::Views)));
    }
    let mut actions = Vec::new();
    let attributes = menu.function.and(item.function()).map_or(&[][..], |f| &f.attributes);
    if context.attributes(attributes).any(|attribute| attribute.is("optnone")) {
        actions.extend(menu.optnone_actions(item));
    }
    actions.extend(menu.pass_inspections().into_iter().map(on(Shelf::Passes)).chain(menu.passes()));
    let mut actions = Vec::from_iter(actions.into_iter().map(|action| action.on(Shelf::Passes)));
    actions.extend(menu.assembly().into_iter().chain(menu.graph()).map(on(Shelf::Views)));
    let untrusted = (!snapshot.context.is_trusted()).then_some(UNTRUSTED);
    actions.extend(menu.running().into_iter().map(|run| on(Shelf::Tools)(run).disabled(untrusted)));
    actions
        .extend([menu.writing(), menu.reducing(range)].concat().into_iter().map(on(Shelf::Tools)));
    actions
}

/// A program's entry point has a lens that starts the debugger at once.
pub(super) fn debug_lens(snapshot: &Snapshot) -> Option<Lens> {
    let module = snapshot.document.modules().next().filter(|module| !module.is_snapshot())?;
    let main = module.lookup(Key::named(Namespace::Global, b"main"))?;
    let is_wanted = snapshot.context.settings().code_lens.tools && snapshot.context.is_trusted();
    let commands = CommandMenu::for_function(snapshot, main).running();
    let debug = commands
        .into_iter()
        .find(|it| it.command == DEBUG && is_wanted && main.body().is_some())?;
    let range = main.definition?.range + main.start;
    Some(Lens { range, command: lsp::Command { title: "Debug".into(), ..debug } })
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
            let other = self.command(format!("Run passes on {noun}…"), PICK_PASSES, json!({}));
            let reviews = pipelines.iter().map(|passes| show("Run", passes, "review"));
            let title = format!("Compare two pipelines on {noun}…");
            let compare =
                self.has(COMPARE_PASSES).then(|| self.command(title, COMPARE_PASSES, json!({})));
            return compare.into_iter().chain([other]).map(rewrite).chain(reviews).collect();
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

    fn assembly(&self) -> Vec<lsp::Command> {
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
        let attachments =
            self.function.and_then(|it| Some(&it.item().function()?.symbol.attachments));
        if self.has(WITH_SOURCE) && attachments.is_some_and(|it| attached(it).is_some()) {
            let title = format!("Show the source, IR and assembly of {noun}");
            commands.push(self.command(title, WITH_SOURCE, json!({})));
        }
        if self.has(COMPARE_TARGETS) {
            let title = format!("Compare the assembly of {noun} for two targets…");
            commands.push(self.command(title, COMPARE_TARGETS, json!({})));
        }
        commands
    }

    fn writing(&self) -> Vec<lsp::Command> {
        let bitcode = (!self.snapshot.is_read_only()).then_some(("Write bitcode", "bitcode"));
        let kinds = [("Write an object file", "obj")].into_iter().chain(bitcode);
        let kinds = kinds.filter(|_| self.function.is_none());
        kinds.map(|(title, emit)| self.command(title, COMPILE, json!({"emit": emit}))).collect()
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
        if self.has(DEBUG) {
            let is_main = item.name() == Some("@main");
            let parameters =
                item.function().filter(|_| !is_main).map_or(&[][..], |it| &it.parameters);
            let labels = Vec::from_iter(parameters.iter().map(|it| short(&item.text()[it.range])));
            let argument = json!({"function": item.name(), "parameters": labels});
            commands.push(self.command(format!("Debug {}", self.noun), DEBUG, argument));
        }
        commands
    }

    fn graph(&self) -> Option<lsp::Command> {
        let title = format!("Show the control-flow graph of {}", self.noun);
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
    examples.take(MAX_EXAMPLES).filter_map(split_arguments)
}

fn short(name: &str) -> String {
    document::wording::shortened(name, MAX_NAME_LENGTH)
}
