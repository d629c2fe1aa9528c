//! The interface of a feature, and the things that a feature contributes.

use anyhow::Result;
use document::{Context, Diagnostic, Edit};
use serde::Serialize;
use syntax::{TextRange, TextSize};
use tools::Scope;
use tower_lsp_server::ls_types::{
    CodeActionKind, {self as lsp},
};

use super::routes::Routes;
use crate::lsp::convert::capabilities::Capabilities;
use crate::lsp::state::{Product, Recipe, Snapshot};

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

    /// The lenses that are not a function's.
    fn lenses(&self, _snapshot: &Snapshot) -> Vec<Lens> {
        Vec::new()
    }

    /// A few words for the one lens of a function that is in view.
    fn lens_part(&self, _snapshot: &Snapshot, _function: &Context) -> Option<lsp::Command> {
        None
    }

    /// Makes a live view from its recipe, if the view is this feature's.
    fn view(&self, _: &Snapshot, _: &Recipe, _: &Scope) -> Option<Result<Product>> {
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
    pub command: lsp::Command,
}

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.irlens");

/// Where an action is offered. The light bulb has the first two, and the picker all the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Shelf {
    Fixes,
    #[serde(rename = "This line")]
    Line,
    Views,
    Passes,
    Tools,
    Rewrites,
}

/// A code action.
pub struct Action {
    pub(super) shelf: Shelf,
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

    pub fn on(self, shelf: Shelf) -> Self {
        Self { shelf, ..self }
    }

    pub fn preferred(self, is_preferred: bool) -> Self {
        Self { is_preferred, ..self }
    }

    pub fn disabled(self, reason: Option<impl ToString>) -> Self {
        Self { disabled_reason: reason.map(|reason| reason.to_string()), ..self }
    }

    fn new(title: String, kind: CodeActionKind, effect: Effect) -> Self {
        let shelf = match effect {
            _ if kind == CodeActionKind::QUICKFIX => Shelf::Fixes,
            Effect::Command(_) => Shelf::Tools,
            _ => Shelf::Rewrites,
        };
        Self { shelf, title, kind, effect, fixes: None, is_preferred: false, disabled_reason: None }
    }
}
