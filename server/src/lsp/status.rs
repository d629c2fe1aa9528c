//! A document's target and LLVM's state, for the editor's status line.

use anyhow::Result;
use protocol::target::TargetChoice;
use serde::Serialize;
use tower_lsp_server::ls_types as lsp;

use super::snapshot::Snapshot;

#[derive(Clone, PartialEq, Serialize)]
pub struct Status {
    uri: lsp::Uri,
    triple: Option<String>,
    cpu: Option<String>,
    features: Option<String>,
    /// Whether the user's choice overrides what the file says.
    chosen: bool,
    #[serde(flatten)]
    llvm: LlvmState,
}

#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(tag = "llvm", content = "reason", rename_all = "lowercase")]
pub enum LlvmState {
    #[default]
    Working,
    Ready,
    /// LLVM reached a limit on this file.
    Unverified(String),
    Unavailable(String),
}

/// Sends `irlens/status` to a client that wants it, if anything changed.
pub fn report(snapshot: &Snapshot) {
    if !snapshot.context.capabilities().extensions.status {
        return;
    }
    let target = snapshot.document.modules().next().map(|module| module.target().clone());
    let target = target.unwrap_or_default();
    snapshot.file.if_current(&snapshot.revision, || {
        let status = Status {
            uri: snapshot.uri.clone(),
            triple: target.triple,
            cpu: target.cpu,
            features: target.features,
            chosen: target.explicit != TargetChoice::default(),
            llvm: snapshot.file.findings.lock().state.clone(),
        };
        if snapshot.file.status.lock().replace(status.clone()).as_ref() != Some(&status) {
            snapshot.context.session.editor.notify("irlens/status", status);
        }
    });
}

/// A choice that names nothing goes back to the settings and the file.
pub fn set_target(snapshot: &Snapshot, target: TargetChoice) -> Result<()> {
    let target = Some(target).filter(|target| *target != TargetChoice::default());
    snapshot.file.choose_target(&snapshot.context.session, target);
    Ok(())
}
