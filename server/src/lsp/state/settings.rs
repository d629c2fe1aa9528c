//! The editor's settings.

use std::path::PathBuf;
use std::sync::Arc;

use document::Options;
use protocol::target::TargetChoice;
use serde::Deserialize;
use serde_json::Value;
use syntax::Release;
use tower_lsp_server::ls_types as lsp;

use super::editor::Editor;
use super::session::Session;
use crate::config::{Config, Configs, LlvmChoice, Overrides, ReleaseSetting, Selection, Selector};
use crate::lsp::convert::{lenient, path_of};

/// The default limit on diagnostics. Each keystroke sends this many, so it is low.
const MAX_DIAGNOSTICS: usize = 250;

/// The section `irlens` of the editor's settings.
#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub code_lens: CodeLenses,
    pub inlay_hints: InlayHints,
    /// Whether code may run. This and the roots take effect only through [`super::permissions`].
    pub trusted: Option<bool>,
    pub source_roots: Vec<PathBuf>,
    /// The user's build of LLVM. Like the roots, it counts only as the server starts.
    pub llvm_bin: Option<PathBuf>,
    /// The folder of LLVM's update scripts. It too counts only as the server starts.
    pub llvm_utils: Option<PathBuf>,
    /// NVIDIA's assembler. It too counts only as the server starts.
    pub ptxas: Option<PathBuf>,
    llvm_version: Option<ReleaseSetting>,
    max_diagnostics: Option<usize>,
    select: Vec<String>,
    extend_select: Vec<String>,
    ignore: Vec<String>,
    target: String,
    cpu: String,
    features: String,
}

/// What the user has chosen for one open document, over the settings.
#[derive(Clone, Default)]
pub struct Choices {
    pub target: Option<TargetChoice>,
    pub release: Option<Release>,
    pub run_line: Option<usize>,
}

#[derive(PartialEq, Deserialize)]
#[serde(default)]
pub struct CodeLenses {
    pub tools: bool,
    pub pressure: bool,
    pub proofs: bool,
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
    pub merges: bool,
}

impl Default for CodeLenses {
    fn default() -> Self {
        Self { tools: true, pressure: true, proofs: true }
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
            merges: true,
        }
    }
}

impl Settings {
    /// Decodes the section. An invalid value is reported once and left out; for `trusted` it means
    /// no.
    pub fn new(mut section: Value, editor: &Editor) -> Self {
        let names_trust = !section["trusted"].is_null();
        let (settings, errors) = lenient::decode::<Self>(&mut section);
        for invalid in errors {
            editor.warn_once(format!("the setting `irlens.{}`: {}", invalid.path, invalid.error));
        }
        let settings = settings.unwrap_or_default();
        Self { trusted: settings.trusted.or(names_trust.then_some(false)), ..settings }
    }

    pub fn max_diagnostics(&self) -> usize {
        self.max_diagnostics.unwrap_or(MAX_DIAGNOSTICS)
    }

    /// A document's configuration and options. An invalid part is reported once, and left out.
    pub fn resolve(
        &self,
        session: &Session,
        uri: &lsp::Uri,
        chosen: Choices,
    ) -> (Arc<Config>, Options) {
        // A document that is no file yet counts as one in the first workspace folder.
        let path = path_of(uri).or_else(|| Some(session.folders.lock().first()?.join("untitled")));
        let configs = if path.is_some() { Configs::nearest() } else { Configs::none() };
        let path = path.unwrap_or_default();
        let config = configs.governing(&path);
        let config = config.unwrap_or_else(|error| {
            session.editor.warn_once(format!("{error} (the file is ignored until this is fixed)"));
            Arc::default()
        });
        let selectors = |setting, names| selectors(&session.editor, setting, names);
        let selection = Selection {
            select: Some(selectors("select", &self.select)).filter(|select| !select.is_empty()),
            extend_select: selectors("extendSelect", &self.extend_select),
            ignore: selectors("ignore", &self.ignore),
        };
        let llvm = LlvmChoice {
            release: chosen.release.or(self.llvm_version.map(|it| it.0)),
            // Each request to a broken build fails with the reason.
            build: session.pool.user_llvm().unwrap_or_default(),
        };
        let (target, run_line) = (chosen.target.unwrap_or_else(|| self.target()), chosen.run_line);
        let overrides = Overrides { selection, target, llvm, run_line, ignores_run_lines: false };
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
