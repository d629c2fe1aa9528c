//! Code actions: cheap to list, and worked out when chosen.

use analysis::{Diagnostic, Edit};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp_server::ls_types::{self as lsp, CodeActionKind};

use super::routes::Stale;
use super::snapshot::Snapshot;
use super::{diagnostics, features};

/// Carries out a lazy action for a client that cannot resolve one.
pub const APPLY_COMMAND: &str = "irlens.applyAction";

pub struct Action {
    title: String,
    kind: CodeActionKind,
    effect: Effect,
    fixes: Option<Diagnostic>,
    is_preferred: bool,
}

type LazyEdits = Box<dyn FnOnce(&Snapshot) -> Result<Vec<Edit>>>;

enum Effect {
    Edits(Vec<Edit>),
    Lazy(LazyEdits),
    Command(lsp::Command),
}

/// Finds a lazy action again: it is the one of that title, in that range of that version.
#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub uri: lsp::Uri,
    version: i32,
    range: lsp::Range,
    title: String,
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

    fn new(title: String, kind: CodeActionKind, effect: Effect) -> Self {
        Self { title, kind, effect, fixes: None, is_preferred: false }
    }

    fn is_among(&self, kinds: &[CodeActionKind]) -> bool {
        kinds.iter().any(|kind| {
            let rest = self.kind.as_str().strip_prefix(kind.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    }

    fn offer(self, snapshot: &Snapshot, range: lsp::Range) -> lsp::CodeAction {
        let mut action = lsp::CodeAction {
            title: self.title.clone(),
            kind: Some(self.kind),
            diagnostics: self.fixes.map(|fixed| vec![diagnostics::convert(snapshot, &fixed)]),
            is_preferred: self.is_preferred.then_some(true),
            ..Default::default()
        };
        match self.effect {
            Effect::Edits(edits) => action.edit = Some(snapshot.workspace_edit(edits)),
            Effect::Command(command) => action.command = Some(command),
            Effect::Lazy(_) => {
                let (uri, version) = (snapshot.uri.clone(), snapshot.version);
                let ticket = json!(Ticket { uri, version, range, title: self.title.clone() });
                let resolvable = "/textDocument/codeAction/resolveSupport/properties";
                if snapshot.context.capabilities().lists(resolvable, "edit") {
                    action.data = Some(ticket);
                } else {
                    let arguments = Some(vec![ticket]);
                    action.command =
                        Some(lsp::Command::new(self.title, APPLY_COMMAND.into(), arguments));
                }
            }
        }
        action
    }
}

pub fn list(snapshot: &Snapshot, params: &lsp::CodeActionParams) -> lsp::CodeActionResponse {
    let only = params.context.only.as_deref();
    let wanted = |action: &Action| only.is_none_or(|kinds| action.is_among(kinds));
    let actions = all(snapshot, params.range).filter(wanted);
    actions.map(|action| action.offer(snapshot, params.range).into()).collect()
}

pub fn resolve(snapshot: &Snapshot, ticket: &Ticket) -> Result<Vec<Edit>> {
    ensure!(ticket.version == snapshot.version, Stale);
    let action = all(snapshot, ticket.range).find(|action| action.title == ticket.title);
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
    features::ALL.iter().flat_map(move |feature| feature.actions(snapshot, range))
}
