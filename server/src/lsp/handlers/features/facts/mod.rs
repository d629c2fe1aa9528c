//! What LLVM knows about values and loops: hover, inlay hints, and actions that write it down.

mod actions;
mod hints;

use analyses::facts::{Fact, Topic};
use itertools::Itertools;
use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types as lsp;

use crate::lsp::convert::markdown;
use crate::lsp::handlers::feature::{Action, Feature, Section};
use crate::lsp::jobs::deferred;
use crate::lsp::state::Snapshot;

pub struct Facts;

impl Feature for Facts {
    fn hover(&self, snapshot: &Snapshot, offset: TextSize) -> Vec<Section> {
        hover(snapshot, offset).into_iter().collect()
    }

    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        actions::list(snapshot, range.start()).unwrap_or_default()
    }

    fn inlay_hints(&self, snapshot: &Snapshot, range: TextRange) -> Vec<lsp::InlayHint> {
        hints::list(snapshot, range)
    }
}

fn hover(snapshot: &Snapshot, offset: TextSize) -> Option<Section> {
    let item = snapshot.document.context_at(offset)?.item;
    let (range, topic) = Topic::at(item.body()?, offset.checked_sub(item.start)?)?;
    let range = range + item.start;
    let what = if matches!(topic, Topic::Loop(_)) { "the trip count" } else { "known bits" };
    let markdown = deferred::interactive(snapshot, what, range, move |snapshot| {
        let context = snapshot.document.context_at(offset)?;
        match topic.lines(&context, snapshot.llvm()) {
            Ok(lines) => (!lines.is_empty()).then(|| bullets(&lines)),
            Err(missing) => Some(markdown::message(&missing.sentence(&context.item)) + "."),
        }
    })??;
    Some(Section { range, markdown })
}

fn bullets(lines: &[Fact]) -> String {
    let bullet =
        |Fact { label, text }: &Fact| format!("- **{label}:** {}", markdown::message(text));
    lines.iter().map(bullet).join("\n")
}
