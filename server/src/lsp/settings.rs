//! The editor's settings, and the watch on `irlens.toml`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use document::Options;
use protocol::target::TargetChoice;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{self as lsp, request};

use super::capabilities::has;
use super::editor::Editor;
use super::file::path_of;
use super::lenient;
use super::session::Session;
use crate::config::{Config, Configs, FILE_NAME, Overrides, Selection, Selector};

/// Each keystroke sends this many, so it is as low as still shows what is wrong with a file.
const MAX_DIAGNOSTICS: usize = 250;
/// Not every editor watches files, and none looks above the workspace.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// The section `irlens` of the editor's settings.
#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub code_lens: CodeLenses,
    pub inlay_hints: InlayHints,
    /// Trust and the roots take effect only through [`super::permissions`].
    pub trusted: Option<bool>,
    pub source_roots: Vec<PathBuf>,
    max_diagnostics: Option<usize>,
    select: Vec<String>,
    extend_select: Vec<String>,
    ignore: Vec<String>,
    target: String,
    cpu: String,
    features: String,
}

#[derive(PartialEq, Deserialize)]
#[serde(default)]
pub struct CodeLenses {
    pub tools: bool,
    pub pressure: bool,
}

#[derive(PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct InlayHints {
    pub trip_counts: bool,
    pub recurrences: bool,
    pub known_bits: bool,
    pub implicit_numbers: bool,
    pub source_lines: bool,
    pub pressure: bool,
}

impl Default for CodeLenses {
    fn default() -> Self {
        Self { tools: true, pressure: true }
    }
}

impl Default for InlayHints {
    fn default() -> Self {
        Self {
            trip_counts: true,
            recurrences: true,
            known_bits: false,
            implicit_numbers: true,
            source_lines: true,
            pressure: false,
        }
    }
}

impl Settings {
    /// A value of the wrong type is named once and left out, but a faulty `trusted` means no.
    pub fn new(mut section: Value, editor: &Editor) -> Self {
        let names_trust = !section["trusted"].is_null();
        let (settings, faults) = lenient::decode::<Self>(&mut section);
        for fault in faults {
            editor.warn_once(format!("the setting `irlens.{}`: {}", fault.path, fault.error));
        }
        let settings = settings.unwrap_or_default();
        Self { trusted: settings.trusted.or(names_trust.then_some(false)), ..settings }
    }

    pub fn max_diagnostics(&self) -> usize {
        self.max_diagnostics.unwrap_or(MAX_DIAGNOSTICS)
    }

    /// What holds for a document. A faulty part is named once, and left out.
    pub fn resolve(
        &self,
        session: &Session,
        uri: &lsp::Uri,
        chosen: Option<TargetChoice>,
    ) -> (Arc<Config>, Options) {
        // A document that is no file yet counts as one in the first workspace folder.
        let path = path_of(uri).or_else(|| Some(session.folders.lock().first()?.join("untitled")));
        let configs = if path.is_some() { Configs::nearest() } else { Configs::none() };
        let path = path.unwrap_or_default();
        let config = configs.governing(&path);
        let config = config.unwrap_or_else(|error| {
            session.editor.warn_once(format!("{error} (the file is ignored until this is mended)"));
            Arc::default()
        });
        let selectors = |setting, names| selectors(&session.editor, setting, names);
        let selection = Selection {
            select: Some(selectors("select", &self.select)).filter(|select| !select.is_empty()),
            extend_select: selectors("extendSelect", &self.extend_select),
            ignore: selectors("ignore", &self.ignore),
        };
        let overrides = Overrides { selection, target: chosen.unwrap_or_else(|| self.target()) };
        let options = config.options(&path, lint::rules::all().collect(), &overrides);
        (config, options)
    }

    fn target(&self) -> TargetChoice {
        let [triple, cpu, features] = [&self.target, &self.cpu, &self.features]
            .map(|value| Some(value.clone()).filter(|value| !value.is_empty()));
        TargetChoice { triple, cpu, features }
    }
}

fn selectors(editor: &Editor, setting: &str, names: &[String]) -> Vec<Selector> {
    let warn = |error| editor.warn_once(format!("the setting `irlens.{setting}`: {error}"));
    names.iter().filter_map(|name| name.parse().map_err(warn).ok()).collect()
}

/// Asks an editor that holds settings for them.
pub async fn fetch(session: &Session) {
    if !has!(session.editor.capabilities().workspace, configuration) {
        return;
    }
    let _busy = session.activity.begin();
    let item = lsp::ConfigurationItem { scope_uri: None, section: Some("irlens".into()) };
    let answer = session.editor.client.configuration(vec![item]).await;
    let settings = answer.into_iter().flatten().next();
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
        session.editor.prompt::<request::RegisterCapability>(params, &session.activity);
    };
    let workspace = &session.editor.capabilities().workspace;
    if has!(workspace, did_change_watched_files.dynamic_registration) {
        let watchers = json!({"watchers": [{"globPattern": format!("**/{FILE_NAME}")}]});
        register("workspace/didChangeWatchedFiles", Some(watchers));
    }
    if has!(workspace, did_change_configuration.dynamic_registration) {
        register("workspace/didChangeConfiguration", None);
    }
    let session = session.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let session = session.clone();
            let _ = tokio::task::spawn_blocking(move || session.reconfigure()).await;
        }
    });
}
