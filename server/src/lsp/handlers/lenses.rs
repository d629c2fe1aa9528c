//! Code lenses. A function has one, which gets its text when it comes into view.

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types as lsp;

use super::routes::Stale;
use super::{actions, features};
use crate::lsp::convert::markdown;
use crate::lsp::state::Snapshot;

/// The version that a function's lens was listed for.
#[derive(Serialize, Deserialize)]
pub struct LensId {
    pub uri: lsp::Uri,
    version: i32,
}

pub fn list(snapshot: &Snapshot) -> Vec<lsp::CodeLens> {
    let of_file = features::ALL.iter().flat_map(|feature| feature.lenses(snapshot));
    let of_file = of_file.map(|lens| lsp::CodeLens {
        range: snapshot.range(lens.range),
        command: Some(lens.command),
        data: None,
    });
    let wanted = &snapshot.context.settings().code_lens;
    let id = LensId { uri: snapshot.uri.clone(), version: snapshot.version };
    let items = ide::items_in(&snapshot.document, snapshot.window()).map(|(_, item)| item);
    let functions = items.filter(|item| (wanted.tools || wanted.pressure) && item.body().is_some());
    let of_functions = functions.filter_map(|item| {
        let range = snapshot.range(item.definition?.range + item.start);
        Some(lsp::CodeLens { range, command: None, data: Some(serde_json::json!(id)) })
    });
    of_file.chain(of_functions).collect()
}

/// Joins what each feature has to say of the function. A click opens the picker of tools.
pub fn resolve(snapshot: &Snapshot, id: &LensId, lens: lsp::CodeLens) -> Result<lsp::CodeLens> {
    ensure!(id.version == snapshot.version, Stale);
    let context = snapshot.document.context_at(snapshot.offset(lens.range.start));
    let part =
        |feature: &&dyn super::feature::Feature| feature.lens_part(snapshot, context.as_ref()?);
    let mut parts = Vec::from_iter(features::ALL.iter().filter_map(part));
    if snapshot.context.settings().code_lens.tools {
        parts.push(actions::picker(snapshot, lens.range.start, "Tools…".into()));
    }
    let title = markdown::unmarked(&parts.iter().map(|part| &part.title).join(" · "));
    Ok(lsp::CodeLens {
        command: Some(lsp::Command { title, ..parts.pop().unwrap_or_default() }),
        ..lens
    })
}
