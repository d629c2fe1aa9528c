//! What the server offers on a document, one folder for each family of features.

pub mod editing;
mod facts;
mod fixes;
mod performance;
mod tools;
mod upgrade;

use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types as lsp;

use super::actions::Action;
use super::capabilities::Capabilities;
use super::hover::Section;
use super::lenses::Lens;
use super::routes::Routes;
use super::snapshot::Snapshot;

/// In the order in which their hover sections, actions and lenses appear.
pub const ALL: &[&dyn Feature] = &[
    &fixes::Fixes,
    &upgrade::Upgrade,
    &editing::Editing,
    &facts::Facts,
    &performance::Performance,
    &tools::Tools,
];

/// Methods run on a thread of their own, and a panic fails only that request. Those that take a
/// snapshot run as the user types: they reach LLVM only through [`Snapshot::briefly`] and
/// [`Snapshot::eventually`].
pub trait Feature: Sync {
    /// Hover, actions, lenses, hints and commands are declared already.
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
