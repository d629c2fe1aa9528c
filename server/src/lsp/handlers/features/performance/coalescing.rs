//! Hover on an access that has neighbours, and the action that loads a whole struct.

use analyses::coalescing;
use analyses::operations::headline;
use anyhow::{Context as _, Error};
use ir::Opcode;
use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types::CodeActionKind;

use crate::lsp::convert::markdown::message;
use crate::lsp::handlers::feature::{Action, Section};
use crate::lsp::jobs::deferred;
use crate::lsp::state::Snapshot;

pub(super) fn hover(snapshot: &Snapshot, offset: TextSize) -> Option<Section> {
    let context = snapshot.document.context_at(offset)?;
    let (body, start) = (context.item.body()?, context.item.start);
    let id = body.instruction_at(offset - start)?;
    let range = headline(&body[id]) + start;
    if !range.contains_inclusive(offset) || !coalescing::has_neighbours(&context, id) {
        return None;
    }
    let advice = deferred::interactive(snapshot, "merging this access", range, move |snapshot| {
        let context = snapshot.document.context_at(start)?;
        coalescing::advice(&context, id, snapshot.llvm()).ok()?
    })??;
    Some(Section { range, markdown: format!("**Merging**: {}", message(&advice)) })
}

pub(super) fn whole_struct(snapshot: &Snapshot, range: TextRange) -> Option<Action> {
    let context = snapshot.document.context_at(range.start())?;
    let (body, start) = (context.item.body()?, context.item.start);
    let id =
        body.instruction_at(range.start() - start).filter(|&id| body[id].opcode == Opcode::Load)?;
    let title = coalescing::whole_struct_title(&context, id)?;
    Some(Action::lazy(title, CodeActionKind::REFACTOR_REWRITE, move |snapshot| {
        let context = snapshot.document.context_at(start).context("the function is gone")?;
        let edits =
            coalescing::load_whole_struct(&context, id, snapshot.llvm()).map_err(Error::msg)?;
        snapshot.fit(edits.into_iter().map(|edit| edit.moved(start)).collect())
    }))
}
