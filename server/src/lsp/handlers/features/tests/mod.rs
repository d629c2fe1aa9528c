//! Lit tests: choosing a RUN line, running the test, and updating its checks.

mod run;
mod run_lines;
mod update;

use anyhow::Result;
use ide::check_lines;
use serde::Deserialize;
use serde_json::json;
use syntax::TextRange;
use tower_lsp_server::ls_types::{self as lsp, CodeActionKind};

use crate::lsp::handlers::feature::{Action, Feature, Lens, Shelf};
use crate::lsp::handlers::routes::{self, Routes};
use crate::lsp::state::{Snapshot, UNTRUSTED};

const RUN: &str = "irlens.runTest";
const UPDATE: &str = "irlens.updateChecks";
const SET_RUN_LINE: &str = "irlens.setRunLine";

pub struct Tests;

impl Feature for Tests {
    fn routes(&self, routes: &mut Routes) {
        routes.command(RUN, run::open_test);
        routes.command(UPDATE, update::run);
        routes.command(SET_RUN_LINE, run_lines::choose);
        routes.request("irlens/runLines", run_lines::list);
        routes.request("irlens/testFunctions", run::functions);
        routes.global("irlens/tests", run::discover);
        routes.global("irlens/runTests", run::many);
    }

    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        let line = snapshot.document.lines_around(range);
        let is_directive = syntax::lit::keyword_in(&snapshot.document.slice(line)).is_some();
        let shelf = if is_directive { Shelf::Line } else { Shelf::Tools };
        let untrusted = (!snapshot.context.is_trusted()).then_some(UNTRUSTED);
        let action =
            |it| Action::command(CodeActionKind::REFACTOR, it).disabled(untrusted).on(shelf);
        let commands = commands(snapshot).into_iter().filter(|_| snapshot.document.is_lit_test());
        let of_line = run_lines::actions(snapshot, range).into_iter();
        of_line.map(|action| action.on(Shelf::Line)).chain(commands.map(action)).collect()
    }

    fn lenses(&self, snapshot: &Snapshot) -> Vec<Lens> {
        let first = snapshot.document.script().lines.first();
        let Some(first) = first.filter(|_| snapshot.context.settings().code_lens.tools) else {
            return Vec::new();
        };
        let range = TextRange::empty(first.range.start());
        commands(snapshot).into_iter().map(|it| Lens { range, command: it }).collect()
    }
}

fn commands(snapshot: &Snapshot) -> Vec<lsp::Command> {
    let all = [("Run test", RUN), ("Update checks…", UPDATE)].into_iter();
    let all = all.filter(|_| snapshot.path().is_some() && !snapshot.is_read_only());
    all.map(|(title, name)| routes::command(title, name, json!({"uri": snapshot.uri}))).collect()
}

/// The function that a command is narrowed to, by its name or a position in it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Narrowing {
    function: Option<String>,
    position: Option<lsp::Position>,
}

impl Narrowing {
    fn function(self, snapshot: &Snapshot) -> Option<String> {
        self.function.or_else(|| {
            let offset = snapshot.offset(self.position?);
            let line = snapshot.document.lines_around(TextRange::empty(offset));
            let mut functions = check_lines::functions(&snapshot.document).into_iter();
            let here =
                functions.find(|it| it.name_range.start() < line.end() && offset < it.range.end());
            here.map(|function| function.name)
        })
    }
}

/// The path of a document that may be run as a test.
fn test_path(snapshot: &Snapshot) -> Result<std::path::PathBuf> {
    snapshot.context.require_trust()?;
    anyhow::ensure!(snapshot.document.is_lit_test(), "this file has no RUN line");
    anyhow::Context::context(snapshot.path(), "save the test once, so that it has a folder")
}
