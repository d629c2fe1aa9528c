//! The editor's settings, and the watch on `irlens.toml`.

use std::sync::Arc;
use std::time::Duration;

use analysis::Options;
use analysis::rules::RuleSet;
use analysis::target::TargetChoice;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{self as lsp, request};

use super::file::path_of;
use super::session::Session;
use crate::config::{Config, Configs, FILE_NAME, Overrides, Selection, Selector};

/// Each keystroke sends this many, so it is as low as still shows what is wrong with a file.
const MAX_DIAGNOSTICS: usize = 250;
/// Not every editor watches files, and none looks above the workspace.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// The section `irlens` of the editor's settings.
#[derive(Default, PartialEq)]
pub struct Settings(Value);

impl Settings {
    /// Takes the section, or an object that holds it.
    pub fn new(settings: Value) -> Self {
        Self(settings.get("irlens").cloned().unwrap_or(settings))
    }

    /// A value of the wrong type counts as absent.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.value(name)?).ok()
    }

    pub fn max_diagnostics(&self) -> usize {
        self.get("maxDiagnostics").unwrap_or(MAX_DIAGNOSTICS)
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
        let selection = Selection {
            select: Some(self.selectors(session, "select")).filter(|select| !select.is_empty()),
            extend_select: self.selectors(session, "extendSelect"),
            ignore: self.selectors(session, "ignore"),
        };
        let overrides = Overrides { selection, target: chosen.unwrap_or_else(|| self.target()) };
        let options = config.options(&path, RuleSet::all(), &overrides);
        (config, options)
    }

    fn value(&self, name: &str) -> Option<&Value> {
        name.split('.').try_fold(&self.0, |section, key| section.get(key))
    }

    fn selectors(&self, session: &Session, name: &str) -> Vec<Selector> {
        let warn =
            |error| session.editor.warn_once(format!("the setting `irlens.{name}`: {error}"));
        let names = self.get::<Vec<String>>(name).unwrap_or_default();
        names.iter().filter_map(|name| name.parse().map_err(warn).ok()).collect()
    }

    fn target(&self) -> TargetChoice {
        let get = |name| self.get::<String>(name).filter(|value| !value.is_empty());
        TargetChoice { triple: get("target"), cpu: get("cpu"), features: get("features") }
    }
}

/// Asks an editor that holds settings for them.
pub async fn fetch(session: &Session) {
    if !session.editor.capabilities().has("/workspace/configuration") {
        return;
    }
    let _busy = session.activity.begin();
    let item = lsp::ConfigurationItem { scope_uri: None, section: Some("irlens".into()) };
    let answer = session.editor.client.configuration(vec![item]).await;
    let settings = answer.into_iter().flatten().next();
    let is_given = |settings: &Value| settings.as_object().is_some_and(|keys| !keys.is_empty());
    if let Some(settings) = settings.filter(is_given) {
        session.set_settings(settings);
    }
}

pub fn watch(session: &Arc<Session>) {
    if session.editor.capabilities().has("/workspace/didChangeWatchedFiles/dynamicRegistration") {
        let registrations = vec![lsp::Registration {
            id: FILE_NAME.into(),
            method: "workspace/didChangeWatchedFiles".into(),
            register_options: Some(
                json!({"watchers": [{"globPattern": format!("**/{FILE_NAME}")}]}),
            ),
        }];
        let params = lsp::RegistrationParams { registrations };
        session.editor.prompt::<request::RegisterCapability>(params, &session.activity);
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
