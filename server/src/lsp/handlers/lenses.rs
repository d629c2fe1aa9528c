//! Code lenses: listed at once, and given their text when they come into view.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types as lsp;

use super::features;
use super::routes::Stale;
use crate::lsp::state::Snapshot;

/// What finds the feature and the version of an unresolved lens.
#[derive(Serialize, Deserialize)]
pub struct LensId {
    pub uri: lsp::Uri,
    version: i32,
    feature: usize,
}

pub fn list(snapshot: &Snapshot) -> Vec<lsp::CodeLens> {
    let lenses = features::ALL.iter().enumerate().flat_map(|(feature, source)| {
        let id = LensId { uri: snapshot.uri.clone(), version: snapshot.version, feature };
        source.lenses(snapshot).into_iter().map(move |lens| lsp::CodeLens {
            range: snapshot.range(lens.range),
            data: lens.command.is_none().then(|| serde_json::json!(id)),
            command: lens.command,
        })
    });
    lenses.collect()
}

pub fn resolve(snapshot: &Snapshot, id: &LensId, lens: lsp::CodeLens) -> Result<lsp::CodeLens> {
    ensure!(id.version == snapshot.version, Stale);
    let range = snapshot.text_range(lens.range);
    let feature = features::ALL.get(id.feature);
    let command = feature.and_then(|feature| feature.resolve_lens(snapshot, range));
    Ok(lsp::CodeLens { command: Some(command.unwrap_or_default()), ..lens })
}
