//! Keeps the editor's settings and `irlens.toml` up to date.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp_server::ls_types::{
    request, {self as lsp},
};

use crate::config::FILE_NAME;
use crate::lsp::convert::capabilities::has;
use crate::lsp::state::{Session, Settings};

/// How often `irlens.toml` is read again. The editor's watcher is quicker, but not every editor has
/// one, and none looks above the workspace.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// Asks an editor that holds settings for them.
pub async fn fetch(session: &Session) {
    if !has!(session.editor.capabilities().workspace, configuration) {
        return;
    }
    let _busy = session.tasks.token();
    let item = lsp::ConfigurationItem { scope_uri: None, section: Some("irlens".into()) };
    let response = session.editor.client.configuration(vec![item]).await;
    let settings = response.into_iter().flatten().next();
    let is_given = |settings: &Value| settings.as_object().is_some_and(|keys| !keys.is_empty());
    if let Some(settings) = settings.filter(is_given) {
        session.set_settings(Settings::new(settings, &session.editor));
    }
}

pub fn watch(session: &Arc<Session>) {
    let register = |method: &str, register_options| {
        let registration =
            lsp::Registration { id: method.into(), method: method.into(), register_options };
        let params = lsp::RegistrationParams { registrations: vec![registration] };
        session.editor.request_detached::<request::RegisterCapability>(params);
    };
    let workspace = &session.editor.capabilities().workspace;
    if has!(workspace, did_change_watched_files.dynamic_registration) {
        let watchers = json!({"watchers": [{"globPattern": format!("**/{FILE_NAME}")}]});
        register("workspace/didChangeWatchedFiles", Some(watchers));
    }
    if has!(workspace, did_change_configuration.dynamic_registration) {
        register("workspace/didChangeConfiguration", None);
    }
    super::link::start(session);
    let session = session.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let session = session.clone();
            let _ = tokio::task::spawn_blocking(move || session.reconfigure()).await;
        }
    });
}
