//! Code actions: cheap to list, and worked out when chosen.
//!
//! The light bulb has the fixes and rewrites of one line. One more entry opens a picker of the rest.

use anyhow::{Result, ensure};
use document::Edit;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp_server::ls_types::{
    CodeActionKind, {self as lsp},
};

use super::feature::{Action, Effect, FIX_ALL, Shelf};
use super::features;
use super::routes::{
    FilePosition, Stale, {self},
};
use crate::lsp::convert::capabilities::{Capabilities, has};
use crate::lsp::convert::markdown;
use crate::lsp::state::Snapshot;

/// Makes an action's edits for a client that cannot take them with the action, or resolve it.
pub const APPLY_COMMAND: &str = "irlens.applyAction";

/// Offers the tools by `window/showMessageRequest`, for a client without a picker of its own.
pub const CHOOSE_COMMAND: &str = "irlens.chooseTool";
const PICK_COMMAND: &str = "irlens.pickTool";
/// The most entries in the light bulb, unless there are more fixes.
const MAX_IN_BULB: usize = 5;

/// An entry of the picker.
#[derive(Serialize)]
pub struct PickerEntry {
    group: Shelf,
    #[serde(flatten)]
    command: lsp::Command,
    /// Why it cannot be chosen now.
    disabled: Option<String>,
}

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
            title: markdown::unmarked(&self.title),
            kind: Some(self.kind),
            diagnostics: self.fixes.map(|fixed| vec![snapshot.diagnostic(&fixed)]),
            is_preferred: (self.is_preferred && marks_preferred).then_some(true),
            disabled: self.disabled_reason.map(|reason| lsp::CodeActionDisabled { reason }),
            ..Default::default()
        };
        match self.effect {
            Effect::Command(command) => {
                action.command = Some(lsp::Command { title: action.title.clone(), ..command })
            }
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

/// The light bulb's entries or, where the client names kinds, every action of those kinds.
pub fn list(snapshot: &Snapshot, params: &lsp::CodeActionParams) -> lsp::CodeActionResponse {
    let mut actions = identified(snapshot, params.range);
    let count = actions.len();
    match &params.context.only {
        Some(kinds) => actions.retain(|(action, _)| action.is_among(kinds)),
        None if lists_everything(snapshot, params.range.start) => {}
        None => {
            let up_to = |shelf| actions.partition_point(|(action, _)| action.shelf <= shelf);
            actions.truncate(up_to(Shelf::Line).min(MAX_IN_BULB - 1).max(up_to(Shelf::Fixes)));
        }
    }
    if params.context.only.is_none() && actions.len() < count {
        let (position, title) =
            (snapshot.position(snapshot.offset(params.range.start)), "Tools…".to_owned());
        let command = picker(snapshot, position, title.clone());
        let id = ActionId::new(snapshot, params.range, title, 0);
        actions.push((Action::command(CodeActionKind::REFACTOR, command), id));
    }
    actions.into_iter().filter_map(|(action, id)| action.offer(snapshot, id)).collect()
}

/// The command that opens the picker of tools.
pub fn picker(snapshot: &Snapshot, position: lsp::Position, title: String) -> lsp::Command {
    let name =
        if snapshot.context.has_command(PICK_COMMAND) { PICK_COMMAND } else { CHOOSE_COMMAND };
    routes::command(title, name, FilePosition { uri: snapshot.uri.clone(), position })
}

/// The picker's entries.
pub fn tools(snapshot: &Snapshot, at: FilePosition) -> Result<Vec<PickerEntry>> {
    let entry = |(action, id): (Action, ActionId)| {
        let title = markdown::unmarked(&action.title);
        let command = match action.effect {
            Effect::Command(command) => lsp::Command { title, ..command },
            _ if !snapshot.context.capabilities().applies_edits() => return None,
            _ => routes::command(title, APPLY_COMMAND, id),
        };
        let disabled = action.disabled_reason.as_deref().map(markdown::unmarked);
        Some(PickerEntry { group: action.shelf, command, disabled })
    };
    let all = identified(snapshot, lsp::Range::new(at.position, at.position)).into_iter();
    Ok(all.filter(|(action, _)| action.shelf != Shelf::Fixes).filter_map(entry).collect())
}

/// Asks which tool is wanted, and gives its command.
pub fn choose(snapshot: &Snapshot, at: FilePosition) -> Result<Option<lsp::Command>> {
    let entries = tools(snapshot, at)?.into_iter().filter(|entry| entry.disabled.is_none());
    let mut commands = entries.map(|entry| entry.command).collect_vec();
    let titles = commands.iter().map(|command| command.title.as_str()).collect_vec();
    Ok(snapshot.context.choose("Tools", &titles).map(|index| commands.swap_remove(index)))
}

/// Whether every tool is an action of its own here. Not every client answers a question, so one
/// without a picker gets them on the lines that are not in a function's body.
fn lists_everything(snapshot: &Snapshot, position: lsp::Position) -> bool {
    let (document, offset) = (&snapshot.document, snapshot.offset(position));
    let is_in_body = document.context_at(offset).is_some_and(|context| {
        let body = context.item.body().map(|body| body.range + context.item.start);
        body.is_some_and(|body| {
            document.line_of(body.start()) < position.line && offset < body.end()
        })
    });
    !snapshot.context.has_command(PICK_COMMAND) && !is_in_body
}

impl ActionId {
    fn new(snapshot: &Snapshot, range: lsp::Range, title: String, occurrence: usize) -> Self {
        Self { uri: snapshot.uri.clone(), version: snapshot.version, range, title, occurrence }
    }
}

/// Every action, in the order of the shelves.
fn identified(snapshot: &Snapshot, range: lsp::Range) -> Vec<(Action, ActionId)> {
    let mut counts = FxHashMap::default();
    let identify = |action: Action| {
        let title = action.title.clone();
        let occurrence = *counts.entry(title.clone()).and_modify(|count| *count += 1).or_insert(0);
        (action, ActionId::new(snapshot, range, title, occurrence))
    };
    all(snapshot, range).map(identify).sorted_by_key(|(action, _)| action.shelf).collect()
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
