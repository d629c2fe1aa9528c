//! Code actions: cheap to list, and worked out when chosen.

use anyhow::{Result, ensure};
use document::Edit;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp_server::ls_types::{
    CodeActionKind, {self as lsp},
};

use super::feature::{Action, Effect, FIX_ALL};
use super::features;
use super::routes::{
    Stale, {self},
};
use crate::lsp::convert::capabilities::{Capabilities, has};
use crate::lsp::state::Snapshot;

/// Makes an action's edits for a client that cannot take them with the action, or resolve it.
pub const APPLY_COMMAND: &str = "irlens.applyAction";

/// What finds an action again: its title, and the range and version that it was listed for.
#[derive(Serialize, Deserialize)]
pub struct ActionId {
    pub uri: lsp::Uri,
    version: i32,
    range: lsp::Range,
    title: String,
    /// How many actions of the same title come before it.
    occurrence: usize,
}

impl Action {
    fn is_among(&self, kinds: &[CodeActionKind]) -> bool {
        kinds.iter().any(|kind| {
            let rest = self.kind.as_str().strip_prefix(kind.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    }

    /// The action in a form that the client can carry out, if there is one.
    fn offer(self, snapshot: &Snapshot, id: ActionId) -> Option<lsp::CodeActionOrCommand> {
        let client = snapshot.context.capabilities();
        if self.disabled_reason.is_some()
            && !has!(client.text_document, code_action.disabled_support)
        {
            return None;
        }
        let takes_literals = client.takes_action_literals();
        let marks_preferred = has!(client.text_document, code_action.is_preferred_support);
        let mut action = lsp::CodeAction {
            title: self.title,
            kind: Some(self.kind),
            diagnostics: self.fixes.map(|fixed| vec![snapshot.diagnostic(&fixed)]),
            is_preferred: (self.is_preferred && marks_preferred).then_some(true),
            disabled: self.disabled_reason.map(|reason| lsp::CodeActionDisabled { reason }),
            ..Default::default()
        };
        match self.effect {
            Effect::Command(command) => action.command = Some(command),
            Effect::Edits(edits) if takes_literals => {
                action.edit = Some(snapshot.workspace_edit(edits))
            }
            Effect::Lazy(_) if resolves_edits(client) => action.data = Some(json!(id)),
            _ if client.applies_edits() => {
                action.command = Some(routes::command(&action.title, APPLY_COMMAND, id));
            }
            _ => return None,
        }
        if takes_literals { Some(action.into()) } else { action.command.map(Into::into) }
    }
}

pub fn options() -> lsp::CodeActionOptions {
    let kinds = [
        CodeActionKind::QUICKFIX,
        CodeActionKind::REFACTOR,
        CodeActionKind::REFACTOR_EXTRACT,
        CodeActionKind::REFACTOR_REWRITE,
        FIX_ALL,
    ];
    lsp::CodeActionOptions {
        code_action_kinds: Some(kinds.into()),
        resolve_provider: Some(true),
        ..Default::default()
    }
}

pub fn list(snapshot: &Snapshot, params: &lsp::CodeActionParams) -> lsp::CodeActionResponse {
    let (range, only) = (params.range, params.context.only.as_deref());
    let mut counts = FxHashMap::default();
    let offer = |action: Action| {
        let title = action.title.clone();
        let occurrence = *counts.entry(title.clone()).and_modify(|count| *count += 1).or_insert(0);
        let id = ActionId {
            uri: snapshot.uri.clone(),
            version: snapshot.version,
            range,
            title,
            occurrence,
        };
        only.is_none_or(|kinds| action.is_among(kinds)).then(|| action.offer(snapshot, id))?
    };
    all(snapshot, range).filter_map(offer).collect()
}

pub fn resolve(snapshot: &Snapshot, id: &ActionId) -> Result<Vec<Edit>> {
    ensure!(id.version == snapshot.version, Stale);
    let action =
        all(snapshot, id.range).filter(|action| action.title == id.title).nth(id.occurrence);
    match action.map(|action| action.effect) {
        Some(Effect::Edits(edits)) => Ok(edits),
        Some(Effect::Lazy(edits)) => edits(snapshot),
        _ => Err(Stale.into()),
    }
}

pub fn apply(snapshot: &Snapshot, id: ActionId) -> Result<()> {
    snapshot.apply(&id.title, resolve(snapshot, &id)?)
}

fn all(snapshot: &Snapshot, range: lsp::Range) -> impl Iterator<Item = Action> {
    let range = snapshot.text_range(range);
    let actions = features::ALL.iter().flat_map(move |feature| feature.actions(snapshot, range));
    actions.filter(|action| !snapshot.is_read_only() || matches!(action.effect, Effect::Command(_)))
}

fn resolves_edits(client: &Capabilities) -> bool {
    let actions = client.text_document.code_action.as_ref();
    let support = actions.and_then(|actions| actions.resolve_support.as_ref());
    has!(client.text_document, code_action.data_support)
        && support.is_some_and(|support| support.properties.iter().any(|name| name == "edit"))
}
