//! A pass dump as a timeline, and the pass that first made a line.

use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use document::Module;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use syntax::TextRange;
use tools::Scope;
use tools::dump::{self, Dump, Query};
use tower_lsp_server::ls_types::CodeActionKind;

use crate::lsp::convert::markdown;
use crate::lsp::handlers::feature::{Action, Feature, Lens, Shelf};
use crate::lsp::handlers::routes::{self, FilePosition, Routes};
use crate::lsp::state::{Change, Product, Recipe, Snapshot, Tool};

const SHOW: &str = "irlens.showDump";
const FIND: &str = "irlens.findInDump";
const TIMELINE: &str = "Show the passes that changed something";

pub struct Dumps;

impl Feature for Dumps {
    fn routes(&self, routes: &mut Routes) {
        routes.command(SHOW, show);
        routes.command(FIND, find);
    }

    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        let at = || FilePosition {
            uri: snapshot.uri.clone(),
            position: snapshot.position(range.start()),
        };
        let commands = [(TIMELINE, SHOW), ("Find the pass that first made this line", FIND)];
        let action = |(title, name)| {
            Action::command(CodeActionKind::REFACTOR, routes::command(title, name, at()))
                .on(Shelf::Line)
        };
        commands.into_iter().filter(|_| is_dump(snapshot)).map(action).collect()
    }

    fn view(&self, snapshot: &Snapshot, recipe: &Recipe, _: &Scope) -> Option<Result<Product>> {
        (recipe.tool == Tool::Dump).then(|| timeline(snapshot))
    }

    fn lenses(&self, snapshot: &Snapshot) -> Vec<Lens> {
        let command = routes::command(TIMELINE, SHOW, json!({"uri": snapshot.uri}));
        let is_shown = is_dump(snapshot) && snapshot.context.settings().code_lens.tools;
        Vec::from_iter(is_shown.then_some(Lens { range: TextRange::default(), command }))
    }
}

fn is_dump(snapshot: &Snapshot) -> bool {
    snapshot.document.parts().any(Module::is_snapshot)
}

fn show(snapshot: &Snapshot, _: IgnoredAny) -> Result<()> {
    let scope = Scope::Module(Default::default());
    snapshot.show_live((Tool::Dump, ()), &scope, timeline(snapshot)?, false)
}

fn timeline(snapshot: &Snapshot) -> Result<Product> {
    let text = snapshot.document.text();
    let dump = Dump::read(text.as_bytes(), Query::default())?;
    ensure!(!dump.snapshots.is_empty(), "this file is no pass dump");
    let numbered = dump.snapshots.iter().zip(1..);
    let changes = Vec::from_iter(
        numbered.flat_map(|(it, number)| it.changes.iter().map(move |it| (number, it))),
    );
    ensure!(!changes.is_empty(), "no snapshot differs from the one before it");
    let code = |bytes: &Range<u64>| {
        let unit = &text.as_bytes()[bytes.start as usize..bytes.end as usize];
        String::from_utf8_lossy(&dump::without_slot_indexes(unit)).into_owned()
    };
    let step = |(number, change): (usize, &dump::Change)| {
        let [before, after] =
            ["before", "after"].map(|side| format!("{number}.{side}-{}.ll", change.name));
        let title = format!("{number}: {}", dump.name(change.maker));
        Change::of_ir(title, [&before, &after], &code(&change.before), code(&change.after))
    };
    Ok(Product::steps(
        &snapshot.context,
        "The dump's changes".into(),
        changes.into_iter().map(step),
    ))
}

fn find(snapshot: &Snapshot, at: FilePosition) -> Result<Value> {
    let (document, offset) = (&snapshot.document, snapshot.offset(at.position));
    let line = document.slice(document.lines_around(TextRange::empty(offset)));
    // The numbers of metadata and of attribute groups differ from one snapshot to the next.
    let code =
        line.split(", !").next().and_then(|it| it.split(" #").next()).unwrap_or_default().trim();
    ensure!(!code.is_empty(), "there is no code on this line");
    let context = document.context_at(offset).filter(|it| it.item.body().is_some());
    let function =
        context.as_ref().and_then(|it| Some(it.item.name()?.get(1..)?.trim_matches('"')));
    let dump = Dump::read(document.text().as_bytes(), Query { function, text: Some(code) })?;
    let found = dump.found.as_ref().context("this line is in no snapshot of a pass dump")?;
    Ok(json!({"message": markdown::unmarked(&found.describe(&dump)), "line": found.line - 1}))
}
