//! The program at the other end, and the ways to speak to it.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use anyhow::anyhow;
use document::Encoding;
use lru::LruCache;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio_util::task::TaskTracker;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::request::{
    Request, {self},
};
use tower_lsp_server::ls_types::{
    MessageActionItem, MessageType, PublishDiagnosticsParams, ShowMessageParams,
    ShowMessageRequestParams, Uri,
};

use crate::lsp::convert::capabilities::{Capabilities, has};
use crate::lsp::convert::markdown;
use crate::lsp::transport::Outbox;

/// How long the editor may take to respond.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);
/// The time within which requests for a refresh count as one.
const REFRESH_DELAY: Duration = Duration::from_millis(100);
const MAX_NOTICES: NonZeroUsize = NonZeroUsize::new(64).unwrap();

pub struct Editor {
    pub client: Client,
    outbox: Outbox,
    tasks: TaskTracker,
    capabilities: OnceLock<Capabilities>,
    notices: Mutex<LruCache<String, ()>>,
    refresh_is_due: Arc<AtomicBool>,
    new_question: Notify,
}

#[derive(Serialize)]
struct Notification<P> {
    jsonrpc: &'static str,
    method: &'static str,
    params: P,
}

impl Editor {
    pub fn new(client: Client, outbox: Outbox, tasks: TaskTracker) -> Self {
        let notices = Mutex::new(LruCache::new(MAX_NOTICES));
        Self {
            client,
            outbox,
            tasks,
            capabilities: OnceLock::new(),
            notices,
            refresh_is_due: Arc::default(),
            new_question: Notify::new(),
        }
    }

    pub fn set_capabilities(&self, capabilities: Capabilities) {
        let _ = self.capabilities.set(capabilities);
    }

    pub fn capabilities(&self) -> &Capabilities {
        static NONE: LazyLock<Capabilities> = LazyLock::new(Capabilities::default);
        self.capabilities.get().unwrap_or(&NONE)
    }

    pub fn encoding(&self) -> Encoding {
        self.capabilities().encoding()
    }

    pub fn notify(&self, method: &'static str, params: impl Serialize) {
        self.outbox.send(&Notification { jsonrpc: "2.0", method, params });
    }

    /// Shows a message to the user, and keeps it in the log.
    pub fn show_message(&self, typ: MessageType, message: String) {
        match typ {
            MessageType::ERROR => tracing::error!("{message}"),
            MessageType::WARNING => tracing::warn!("{message}"),
            _ => tracing::info!("{message}"),
        }
        let message = markdown::unmarked(&message);
        self.notify("window/showMessage", ShowMessageParams { typ, message });
    }

    pub fn warn_once(&self, message: String) {
        if self.notices.lock().put(message.clone(), ()).is_none() {
            self.show_message(MessageType::WARNING, message);
        }
    }

    /// Sends a request, and blocks until the editor responds.
    pub fn request<R: Request>(&self, params: R::Params) -> anyhow::Result<R::Result> {
        let response = async {
            tokio::time::timeout(RESPONSE_TIMEOUT, self.client.send_request::<R>(params)).await
        };
        match Handle::current().block_on(response) {
            Ok(response) => {
                response.map_err(|error| anyhow!("the editor refused: {}", error.message))
            }
            Err(_) => Err(anyhow!("the editor did not answer `{}`", R::METHOD)),
        }
    }

    /// Asks the user, and blocks until they choose or a newer question withdraws this one.
    pub fn ask_user(&self, question: ShowMessageRequestParams) -> Option<MessageActionItem> {
        self.new_question.notify_waiters();
        let withdrawn = self.new_question.notified();
        let response = self.client.send_request::<request::ShowMessageRequest>(question);
        Handle::current().block_on(async {
            tokio::select! {
                response = response => response.ok()?,
                () = withdrawn => None,
            }
        })
    }

    /// Sends a request without waiting for its response, which says nothing.
    pub fn request_detached<R: Request<Params: Send, Result: Send> + 'static>(
        &self,
        params: R::Params,
    ) {
        let client = self.client.clone();
        self.tasks.spawn(async move {
            let _ = tokio::time::timeout(RESPONSE_TIMEOUT, client.send_request::<R>(params)).await;
        });
    }

    pub fn publish_diagnostics(&self, params: PublishDiagnosticsParams) {
        self.notify("textDocument/publishDiagnostics", params);
    }

    /// Takes a closed document's diagnostics back from a client that does not pull them.
    pub fn withdraw_diagnostics(&self, uri: &Uri) {
        if !self.capabilities().pulls_diagnostics() {
            self.publish_diagnostics(PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None));
        }
    }

    /// Has a client that pulls diagnostics pull again, though its text is the same.
    pub fn refresh_diagnostics(&self) {
        if self.capabilities().pulls_diagnostics() {
            self.request_detached::<request::WorkspaceDiagnosticRefresh>(());
        }
    }

    pub fn refresh_tokens(&self) {
        if has!(self.capabilities().workspace, semantic_tokens.refresh_support) {
            self.request_detached::<request::SemanticTokensRefresh>(());
        }
    }

    /// Has the editor ask for inlay hints and code lenses again.
    pub fn refresh(&self) {
        if self.refresh_is_due.swap(true, Ordering::SeqCst) {
            return;
        }
        let hints = has!(self.capabilities().workspace, inlay_hint.refresh_support);
        let lenses = has!(self.capabilities().workspace, code_lens.refresh_support);
        let (client, is_due) = (self.client.clone(), self.refresh_is_due.clone());
        self.tasks.spawn(async move {
            tokio::time::sleep(REFRESH_DELAY).await;
            is_due.store(false, Ordering::SeqCst);
            let refresh = async {
                if hints {
                    let _ = client.send_request::<request::InlayHintRefreshRequest>(()).await;
                }
                if lenses {
                    let _ = client.send_request::<request::CodeLensRefresh>(()).await;
                }
            };
            let _ = tokio::time::timeout(RESPONSE_TIMEOUT, refresh).await;
        });
    }
}
