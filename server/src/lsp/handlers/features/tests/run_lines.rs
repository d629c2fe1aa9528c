//! The RUN line that analyses and tools follow.

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use syntax::TextRange;
use tower_lsp_server::ls_types::CodeActionKind;

use super::SET_RUN_LINE;
use crate::lsp::handlers::feature::Action;
use crate::lsp::handlers::features::tools::{COMPILE, RUN_PASSES};
use crate::lsp::handlers::routes;
use crate::lsp::state::Snapshot;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params {
    /// The line, from 1. With none, the first that fits is followed again.
    run_line: Option<usize>,
}

pub(super) fn choose(snapshot: &Snapshot, Params { run_line }: Params) -> Result<()> {
    let count = snapshot.document.script().lines.len();
    ensure!(run_line.is_none_or(|line| (1..=count).contains(&line)), "there is no such RUN line");
    snapshot.file.choose(&snapshot.context.session, |choices| choices.run_line = run_line);
    Ok(())
}

/// Each RUN line's first command.
pub(super) fn list(snapshot: &Snapshot, _: IgnoredAny) -> Result<Vec<Value>> {
    let lines = snapshot.document.script().lines.iter().zip(1..);
    let describe = |(line, number): (&syntax::lit::RunLine, usize)| {
        let words = line.commands().take(1).flat_map(|command| &command.words);
        json!({"runLine": number, "command": words.map(|word| word.text()).join(" ")})
    };
    Ok(lines.map(describe).collect())
}

/// What can be done with the RUN line at the cursor.
pub(super) fn actions(snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
    let (document, here) = (&snapshot.document, snapshot.document.lines_around(range));
    let lines = &document.script().lines;
    let Some(index) =
        lines.iter().position(|it| it.range.intersect(here).is_some_and(|it| !it.is_empty()))
    else {
        return Vec::new();
    };
    let runs = |program| {
        let mut all = document.first_part().invocations().iter();
        !document.is_machine_ir()
            && all.any(|it| it.run_line == index + 1 && it.gives_test_to(program))
    };
    let commands = [
        (runs("opt"), "Show what this RUN line's passes make", RUN_PASSES),
        (runs("llc"), "Show this RUN line's assembly", COMPILE),
        (lines.len() > 1, "Follow this RUN line for facts, spills and tools", SET_RUN_LINE),
    ];
    let action = |(_, title, name)| {
        let argument = json!({"uri": snapshot.uri, "runLine": index + 1});
        Action::command(CodeActionKind::REFACTOR, routes::command(title, name, argument))
    };
    commands.into_iter().filter(|(applies, ..)| *applies).map(action).collect()
}
