//! Code actions: cheap to list, and worked out when chosen.

use anyhow::{Result, ensure};
use document::{Diagnostic, Edit};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp_server::ls_types::{self as lsp, CodeActionKind};

use super::capabilities::{Capabilities, has};
use super::routes::{self, Stale};
use super::snapshot::Snapshot;
use super::{diagnostics, features};

/// Makes an action's edits for a client that cannot take them with the action, or resolve it.
pub const APPLY_COMMAND: &str = "irlens.applyAction";

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.irlens");

pub struct Action {
    title: String,
    kind: CodeActionKind,
    effect: Effect,
    fixes: Option<Diagnostic>,
    is_preferred: bool,
    /// Why the action cannot be chosen now.
    obstacle: Option<&'static str>,
}

type LazyEdits = Box<dyn FnOnce(&Snapshot) -> Result<Vec<Edit>>>;

enum Effect {
    Edits(Vec<Edit>),
    Lazy(LazyEdits),
    Command(lsp::Command),
}

/// Finds an action again, by its title, in that range of that version.
#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub uri: lsp::Uri,
    version: i32,
    range: lsp::Range,
    title: String,
    /// How many actions of the same title come before it.
    namesakes: usize,
}

impl Action {
    pub fn edit(title: impl Into<String>, kind: CodeActionKind, edits: Vec<Edit>) -> Self {
        Self::new(title.into(), kind, Effect::Edits(edits))
    }

    /// `edits` runs only when the action is chosen, and may wait for LLVM.
    pub fn lazy(
        title: impl Into<String>,
        kind: CodeActionKind,
        edits: impl FnOnce(&Snapshot) -> Result<Vec<Edit>> + 'static,
    ) -> Self {
        Self::new(title.into(), kind, Effect::Lazy(Box::new(edits)))
    }

    /// Takes its title from the command.
    pub fn command(kind: CodeActionKind, command: lsp::Command) -> Self {
        Self::new(command.title.clone(), kind, Effect::Command(command))
    }

    pub fn fixing(self, diagnostic: Diagnostic) -> Self {
        Self { fixes: Some(diagnostic), ..self }
    }

    pub fn preferred(self, is_preferred: bool) -> Self {
        Self { is_preferred, ..self }
    }

    pub fn disabled(self, obstacle: Option<&'static str>) -> Self {
        Self { obstacle, ..self }
    }

    fn new(title: String, kind: CodeActionKind, effect: Effect) -> Self {
        Self { title, kind, effect, fixes: None, is_preferred: false, obstacle: None }
    }

    fn is_among(&self, kinds: &[CodeActionKind]) -> bool {
        kinds.iter().any(|kind| {
            let rest = self.kind.as_str().strip_prefix(kind.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    }

    /// The action in a form that the client can carry out, if there is one.
    fn offer(self, snapshot: &Snapshot, ticket: Ticket) -> Option<lsp::CodeActionOrCommand> {
        let client = snapshot.context.capabilities();
        if self.obstacle.is_some() && !has!(client.text_document, code_action.disabled_support) {
            return None;
        }
        let takes_literals = client.takes_action_literals();
        let marks_preferred = has!(client.text_document, code_action.is_preferred_support);
        let mut action = lsp::CodeAction {
            title: self.title,
            kind: Some(self.kind),
            diagnostics: self.fixes.map(|fixed| vec![diagnostics::convert(snapshot, &fixed)]),
            is_preferred: (self.is_preferred && marks_preferred).then_some(true),
            disabled: self.obstacle.map(|reason| lsp::CodeActionDisabled { reason: reason.into() }),
            ..Default::default()
        };
        match self.effect {
            Effect::Command(command) => action.command = Some(command),
            Effect::Edits(edits) if takes_literals => {
                action.edit = Some(snapshot.workspace_edit(edits))
            }
            Effect::Lazy(_) if resolves_edits(client) => action.data = Some(json!(ticket)),
            _ if client.applies_edits() => {
                action.command = Some(routes::command(&action.title, APPLY_COMMAND, ticket));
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
        let namesakes = *counts.entry(title.clone()).and_modify(|count| *count += 1).or_insert(0);
        let ticket = Ticket {
            uri: snapshot.uri.clone(),
            version: snapshot.version,
            range,
            title,
            namesakes,
        };
        only.is_none_or(|kinds| action.is_among(kinds)).then(|| action.offer(snapshot, ticket))?
    };
    all(snapshot, range).filter_map(offer).collect()
}

pub fn resolve(snapshot: &Snapshot, ticket: &Ticket) -> Result<Vec<Edit>> {
    ensure!(ticket.version == snapshot.version, Stale);
    let action = all(snapshot, ticket.range)
        .filter(|action| action.title == ticket.title)
        .nth(ticket.namesakes);
    match action.map(|action| action.effect) {
        Some(Effect::Edits(edits)) => Ok(edits),
        Some(Effect::Lazy(edits)) => edits(snapshot),
        _ => Err(Stale.into()),
    }
}

pub fn apply(snapshot: &Snapshot, ticket: Ticket) -> Result<()> {
    snapshot.apply(&ticket.title, resolve(snapshot, &ticket)?)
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
