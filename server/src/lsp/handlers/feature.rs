//! The interface of a feature, and the things that a feature contributes.

use anyhow::Result;
use document::{Diagnostic, Edit};
use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types::{
    CodeActionKind, {self as lsp},
};

use super::routes::Routes;
use crate::lsp::convert::capabilities::Capabilities;
use crate::lsp::state::Snapshot;

/// A family of things that the server offers.
///
/// Methods run on a thread of their own, and a panic fails only that request. Those that take a
/// snapshot run as the user types: they reach LLVM only through [`crate::lsp::jobs::deferred`].
pub trait Feature: Sync {
    /// Declares capabilities, other than hover, actions, lenses, hints and commands.
    fn declare(&self, _client: &Capabilities, _server: &mut lsp::ServerCapabilities) {}

    fn routes(&self, _routes: &mut Routes) {}

    fn hover(&self, _snapshot: &Snapshot, _offset: TextSize) -> Vec<Section> {
        Vec::new()
    }

    fn actions(&self, _snapshot: &Snapshot, _range: TextRange) -> Vec<Action> {
        Vec::new()
    }

    fn lenses(&self, _snapshot: &Snapshot) -> Vec<Lens> {
        Vec::new()
    }

    /// Gives its text to a lens that was listed without a command, now that it is in view.
    fn resolve_lens(&self, _snapshot: &Snapshot, _range: TextRange) -> Option<lsp::Command> {
        None
    }

    fn inlay_hints(&self, _snapshot: &Snapshot, _range: TextRange) -> Vec<lsp::InlayHint> {
        Vec::new()
    }
}

/// One part of a hover. Text from the file goes through [`crate::lsp::convert::markdown`].
pub struct Section {
    /// The range that the section is about.
    pub range: TextRange,
    pub markdown: String,
}

pub struct Lens {
    pub range: TextRange,
    /// The lens's command. If there is none, the feature resolves the lens when it comes into view.
    pub command: Option<lsp::Command>,
}

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.irlens");

/// A code action.
pub struct Action {
    pub(super) title: String,
    pub(super) kind: CodeActionKind,
    pub(super) effect: Effect,
    pub(super) fixes: Option<Diagnostic>,
    pub(super) is_preferred: bool,
    /// Why the action cannot be chosen now.
    pub(super) disabled_reason: Option<String>,
}

type LazyEdits = Box<dyn FnOnce(&Snapshot) -> Result<Vec<Edit>>>;

pub(super) enum Effect {
    Edits(Vec<Edit>),
    Lazy(LazyEdits),
    Command(lsp::Command),
}

impl Action {
    pub fn edit(title: impl Into<String>, kind: CodeActionKind, edits: Vec<Edit>) -> Self {
        Self::new(title.into(), kind, Effect::Edits(edits))
    }

    /// An action whose `edits` run only when it is chosen, and may wait for LLVM.
    pub fn lazy(
        title: impl Into<String>,
        kind: CodeActionKind,
        edits: impl FnOnce(&Snapshot) -> Result<Vec<Edit>> + 'static,
    ) -> Self {
        Self::new(title.into(), kind, Effect::Lazy(Box::new(edits)))
    }

    /// An action that runs a command, and has its title.
    pub fn command(kind: CodeActionKind, command: lsp::Command) -> Self {
        Self::new(command.title.clone(), kind, Effect::Command(command))
    }

    pub fn fixing(self, diagnostic: Diagnostic) -> Self {
        Self { fixes: Some(diagnostic), ..self }
    }

    pub fn preferred(self, is_preferred: bool) -> Self {
        Self { is_preferred, ..self }
    }

    pub fn disabled(self, reason: Option<impl ToString>) -> Self {
        Self { disabled_reason: reason.map(|reason| reason.to_string()), ..self }
    }

    fn new(title: String, kind: CodeActionKind, effect: Effect) -> Self {
        Self { title, kind, effect, fixes: None, is_preferred: false, disabled_reason: None }
    }
}
