//! Shows that work is going on, with a button that cancels it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::request::WorkDoneProgressCreate;
use tower_lsp_server::ls_types::{ProgressToken, WorkDoneProgressCreateParams};

use super::session::Session;
use crate::lsp::convert::capabilities::has;
use crate::lsp::convert::markdown;

/// A progress indicator in the editor, which ends when dropped.
pub struct Progress {
    session: Arc<Session>,
    /// The indicator's token, unless the editor shows no progress.
    token: Option<ProgressToken>,
}

/// The work that the editor's button can cancel.
#[derive(Default)]
pub struct ProgressTokens {
    count: AtomicU64,
    work: Mutex<FxHashMap<ProgressToken, CancellationToken>>,
}

impl ProgressTokens {
    pub fn cancel(&self, token: &ProgressToken) {
        self.work.lock().get(token).inspect(|work| work.cancel());
    }
}

impl Progress {
    pub fn begin(session: Arc<Session>, title: &str, cancel: CancellationToken) -> Self {
        let title = markdown::unmarked(title);
        let number = session.progress_tokens.count.fetch_add(1, Ordering::Relaxed);
        let token = ProgressToken::String(format!("irlens/{number}"));
        let params = WorkDoneProgressCreateParams { token: token.clone() };
        if !has!(session.editor.capabilities().window, work_done_progress)
            || session.editor.request::<WorkDoneProgressCreate>(params).is_err()
        {
            return Self { session, token: None };
        }
        session.progress_tokens.work.lock().insert(token.clone(), cancel);
        let progress = Self { session, token: Some(token) };
        progress.send(json!({"kind": "begin", "title": title, "cancellable": true}));
        progress
    }

    pub fn report(&self, message: &str) {
        self.send(json!({"kind": "report", "message": markdown::unmarked(message)}));
    }

    fn send(&self, value: Value) {
        if let Some(token) = &self.token {
            self.session.editor.notify("$/progress", json!({"token": token, "value": value}));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(json!({"kind": "end"}));
        if let Some(token) = &self.token {
            self.session.progress_tokens.work.lock().remove(token);
        }
    }
}
