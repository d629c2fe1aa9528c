//! A document's target and LLVM's state, for the editor's status line.

use protocol::target::TargetChoice;
use serde::Serialize;
use tower_lsp_server::ls_types as lsp;

use super::snapshot::Snapshot;

#[derive(Clone, PartialEq, Serialize)]
pub struct FileStatus {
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

impl Snapshot {
    /// Sends `irlens/status` to a client that wants it, if anything changed.
    pub fn report_status(&self) {
        if !self.context.capabilities().extensions.status {
            return;
        }
        let target = self.document.modules().next().map(|module| module.target().clone());
        let target = target.unwrap_or_default();
        self.file.if_current(&self.revision, || {
            let status = FileStatus {
                uri: self.uri.clone(),
                triple: target.triple,
                cpu: target.cpu,
                features: target.features,
                chosen: target.explicit != TargetChoice::default(),
                llvm: self.file.check.lock().llvm.clone(),
            };
            if self.file.status.lock().replace(status.clone()).as_ref() != Some(&status) {
                self.context.session.editor.notify("irlens/status", status);
            }
        });
    }
}
