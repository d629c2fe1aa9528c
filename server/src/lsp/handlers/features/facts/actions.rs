//! Actions that add flags and constants which LLVM can prove.

use analyses::facts::edits;
use analyses::facts::edits::FactAction;
use anyhow::{Context, Result, anyhow, ensure};
use document::Edit;
use syntax::{TextRange, TextSize, lines};
use tower_lsp_server::ls_types::CodeActionKind;

use crate::lsp::handlers::feature::{Action, Shelf};
use crate::lsp::jobs::deferred;
use crate::lsp::state::Snapshot;

const KIND: CodeActionKind = CodeActionKind::REFACTOR_REWRITE;

pub fn list(snapshot: &Snapshot, offset: TextSize) -> Option<Vec<Action>> {
    let item = snapshot.document.context_at(offset).filter(|at| at.item.is_valid())?.item;
    let (function, body) = (item.function()?, item.body()?);
    let (start, inside) =
        (item.start, past_indentation(item.text(), offset.checked_sub(item.start)?));
    let places = edits::places_at(body, inside);
    let mut actions = Vec::new();
    if !places.is_empty() {
        let offers =
            deferred::interactive(snapshot, "proofs", TextRange::empty(offset), move |snapshot| {
                edits::offers(&snapshot.document.context_at(offset)?, snapshot.llvm(), &places).ok()
            });
        let action = |FactAction { title, edits }| match snapshot.fit(placed(edits, start)) {
            Ok(edits) => Action::edit(title, KIND, edits),
            Err(reason) => Action::edit(title, KIND, Vec::new()).disabled(Some(reason)),
        };
        actions.extend(offers.flatten().into_iter().flatten().map(|it| action(it).on(Shelf::Line)));
    }
    if function.header_range.contains(inside) && body.instructions.iter().any(edits::lacks_flags) {
        let title = "Add every flag that LLVM can prove in this function";
        actions.push(Action::lazy(title, KIND, move |snapshot| all_flags(snapshot, offset)));
    }
    Some(actions)
}

fn all_flags(snapshot: &Snapshot, offset: TextSize) -> Result<Vec<Edit>> {
    let context = snapshot.document.context_at(offset).context("there is no function here")?;
    let edits = edits::all_flags(&context, snapshot.llvm());
    let edits = edits.map_err(|missing| anyhow!(missing.sentence(&context.item)))?;
    ensure!(!edits.is_empty(), "LLVM can prove no flag that this function lacks");
    snapshot.fit(placed(edits, context.item.start))
}

/// Moves a cursor in the margin, as a selection of whole lines has, to the line's instruction.
fn past_indentation(text: &str, offset: TextSize) -> TextSize {
    let (before, after) = text.split_at(offset.into());
    let is_margin = before.trim_end_matches([' ', '\t']).ends_with(lines::BREAKS);
    let blank = TextSize::of(after) - TextSize::of(after.trim_start_matches([' ', '\t']));
    if is_margin { offset + blank } else { offset }
}

fn placed(edits: Vec<Edit>, start: TextSize) -> Vec<Edit> {
    edits.into_iter().map(|edit| edit.moved(start)).collect()
}
