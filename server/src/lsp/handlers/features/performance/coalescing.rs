//! Hover on an access that has neighbours, a hint with the gain of a merge, and the action
//! that loads a whole struct.

use analyses::coalescing;
use analyses::operations::headline;
use anyhow::{Context as _, Error};
use document::Diagnostic;
use ir::Opcode;
use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types::{self as lsp, CodeActionKind};

use crate::lsp::convert::markdown::{message, unmarked};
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

/// A mark at the end of each line where a merge starts. Editors draw its diagnostic faintly.
pub(super) fn inlay_hints(snapshot: &Snapshot, range: TextRange) -> Vec<lsp::InlayHint> {
    if !snapshot.context.settings().inlay_hints.merges {
        return Vec::new();
    }
    let hint = |found: &Diagnostic| {
        let label = gain(found)?;
        let context = snapshot.document.context_at(found.range.start())?;
        let (body, start) = (context.item.body()?, context.item.start);
        let end = body[body.instruction_at(found.range.start() - start)?].range.end() + start;
        range.contains_inclusive(end).then(|| lsp::InlayHint {
            position: snapshot.position(end),
            label: label.into(),
            kind: None,
            text_edits: None,
            tooltip: Some(unmarked(&found.message).into()),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        })
    };
    snapshot.shown_diagnostics().iter().filter_map(hint).collect()
}

/// What a merge saves, as in "merge: 8 → 2 accesses".
fn gain(diagnostic: &Diagnostic) -> Option<String> {
    let figure = |name: String| {
        let metric = diagnostic.metrics.iter().find(|metric| metric.name == name)?;
        Some(metric.hundredths as f64 / 100.0)
    };
    ["accesses", "instructions", "cycles"].into_iter().find_map(|noun| {
        let (before, after) = (figure(format!("{noun}_before"))?, figure(format!("{noun}_after"))?);
        (after < before).then(|| format!("merge: {before} → {after} {noun}"))
    })
}
