//! A pass dump as a timeline, and the pass that first made a line.

use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use document::Module;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use syntax::TextRange;
use tools::dump::{Change, Dump, Query};
use tower_lsp_server::ls_types::CodeActionKind;

use crate::lsp::handlers::feature::{Action, Feature, Lens};
use crate::lsp::handlers::routes::{self, FilePosition, Routes};
use crate::lsp::state::{MAX_STEPS, Snapshot, Step};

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
        };
        commands.into_iter().filter(|_| is_dump(snapshot)).map(action).collect()
    }

    fn lenses(&self, snapshot: &Snapshot) -> Vec<Lens> {
        let command = Some(routes::command(TIMELINE, SHOW, json!({"uri": snapshot.uri})));
        let is_shown = is_dump(snapshot) && snapshot.context.settings().code_lens.tools;
        Vec::from_iter(is_shown.then_some(Lens { range: TextRange::default(), command }))
    }
}

fn is_dump(snapshot: &Snapshot) -> bool {
    snapshot.document.parts().any(Module::is_snapshot)
}

fn show(snapshot: &Snapshot, _: IgnoredAny) -> Result<()> {
    let text = snapshot.document.text();
    let dump = Dump::read(text.as_bytes(), Query::default())?;
    ensure!(!dump.snapshots.is_empty(), "this file is no pass dump");
    let numbered = dump.snapshots.iter().zip(1..);
    let changes = Vec::from_iter(
        numbered.flat_map(|(it, number)| it.changes.iter().map(move |it| (number, it))),
    );
    ensure!(!changes.is_empty(), "no snapshot differs from the one before it");
    if changes.len() > MAX_STEPS {
        let count = changes.len();
        snapshot
            .context
            .inform(format!("Showing {MAX_STEPS} of {count} changes; `irlens dump` has all"));
    }
    let step = |(number, change): (usize, &Change)| {
        let view = |side, bytes: &Range<u64>| {
            let code =
                String::from_utf8_lossy(&text.as_bytes()[bytes.start as usize..bytes.end as usize]);
            snapshot.view(&format!("{number}.{side}-{}.ll", change.name), code.into_owned())
        };
        Step {
            title: format!("{number}: {}", dump.snapshots[change.maker].pass()),
            before: view("before", &change.before),
            after: view("after", &change.after),
        }
    };
    snapshot
        .show_steps("The dump's changes", changes.into_iter().take(MAX_STEPS).map(step).collect())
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
    Ok(json!({"message": found.describe(&dump), "line": found.line - 1}))
}
