//! What one request can reach, apart from its document.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use document::Encoding;
use parking_lot::Mutex;
use protocol::request::Llvm;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::{
    request, {self as lsp},
};

use super::progress::Progress;
use super::session::Session;
use super::settings::Settings;
use super::snapshot::Snapshot;
use crate::lsp::convert::capabilities::Capabilities;
use crate::lsp::convert::markdown;
use crate::lsp::log::LoggedLlvm;
use crate::workers::Priority;

#[derive(Clone)]
pub struct RequestContext {
    pub session: Arc<Session>,
    pub cancel: CancellationToken,
    pub started: Instant,
    /// The work that this request did not wait for.
    pub pending: Arc<Mutex<Vec<&'static str>>>,
    llvm: LoggedLlvm,
}

impl RequestContext {
    pub fn new(session: Arc<Session>, priority: Priority, cancel: CancellationToken) -> Self {
        let llvm = LoggedLlvm(session.pool.handle(priority, cancel.clone()));
        Self { session, cancel, started: Instant::now(), pending: Arc::default(), llvm }
    }

    /// LLVM, whose calls block, and fail once the request is cancelled.
    pub fn llvm(&self) -> &dyn Llvm {
        &self.llvm
    }

    /// The linked LLVM, even where the user has named a build.
    pub fn linked_llvm(&self) -> impl Llvm + use<> {
        LoggedLlvm(self.llvm.0.linked_only())
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.session.settings()
    }

    pub fn capabilities(&self) -> &Capabilities {
        self.session.editor.capabilities()
    }

    /// Whether the editor itself implements a command, such as one that opens a picker.
    pub fn has_command(&self, name: &str) -> bool {
        self.capabilities().extensions.commands.iter().any(|command| command == name)
    }

    pub fn encoding(&self) -> Encoding {
        self.session.editor.encoding()
    }

    pub fn workspace_folders(&self) -> Vec<PathBuf> {
        self.session.folders.lock().clone()
    }

    /// The newest version of an open document.
    pub fn snapshot(&self, uri: &lsp::Uri) -> Option<Snapshot> {
        Some(Snapshot::new(self.clone(), self.session.file(uri)?))
    }

    /// The newest version of each open document.
    pub fn snapshots(&self) -> Vec<Snapshot> {
        self.session.files().into_iter().map(|file| Snapshot::new(self.clone(), file)).collect()
    }

    /// Shows progress until the result is dropped. Its button cancels this request.
    pub fn progress(&self, title: &str) -> Progress {
        Progress::begin(self.session.clone(), title, self.cancel.clone())
    }

    pub fn inform(&self, message: impl Into<String>) {
        self.session.editor.show_message(lsp::MessageType::INFO, message.into());
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.session.editor.show_message(lsp::MessageType::WARNING, message.into());
    }

    /// Shows `message` with buttons, and returns the index of the one chosen.
    pub fn choose(&self, message: impl Into<String>, choices: &[&str]) -> Option<usize> {
        let button = |&title: &&str| lsp::MessageActionItem {
            title: title.into(),
            properties: Default::default(),
        };
        let actions = Some(choices.iter().map(button).collect());
        let (typ, message) = (lsp::MessageType::INFO, markdown::unmarked(&message.into()));
        let params = lsp::ShowMessageRequestParams { typ, message, actions };
        let chosen = self.session.editor.ask_user(params)?;
        choices.iter().position(|&choice| choice == chosen.title)
    }

    pub fn apply_workspace_edit(&self, label: &str, edit: lsp::WorkspaceEdit) -> Result<()> {
        let params = lsp::ApplyWorkspaceEditParams { label: Some(label.into()), edit };
        let response = self.session.editor.request::<request::ApplyWorkspaceEdit>(params)?;
        if !response.applied {
            let reason = response.failure_reason.unwrap_or_else(|| "it gave no reason".into());
            bail!("the editor did not apply the edit: {reason}");
        }
        Ok(())
    }
}
