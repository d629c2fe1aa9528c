//! A document's target and release, and LLVM's state, for the editor's status line.

use document::{Module, ReleaseSource};
use protocol::target::TargetChoice;
use serde::Serialize;
use syntax::Release;
use tower_lsp_server::ls_types as lsp;

use super::snapshot::Snapshot;

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FileStatus {
    uri: lsp::Uri,
    triple: Option<String>,
    cpu: Option<String>,
    features: Option<String>,
    /// Whether the user's choice overrides what the file says.
    chosen: bool,
    /// The release that the file is for.
    release: u8,
    /// Where the release comes from, in words.
    release_source: &'static str,
    /// The release of the user's own build, if that is in use.
    build: Option<u8>,
    /// The RUN line that the user chose, from 1.
    run_line: Option<usize>,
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
        let release = self
            .document
            .parts()
            .map(Module::release)
            .max_by_key(|it| it.source != ReleaseSource::Default);
        self.file.if_current(&self.revision, || {
            let status = FileStatus {
                uri: self.uri.clone(),
                triple: target.triple,
                cpu: target.cpu,
                features: target.features,
                chosen: target.explicit != TargetChoice::default(),
                release: release.map_or(Release::LINKED, |it| it.number).0,
                release_source: match release.map_or(ReleaseSource::Default, |it| it.source) {
                    ReleaseSource::Setting => "as you have set",
                    ReleaseSource::Tools => "that of your build",
                    ReleaseSource::Forms => "as its syntax shows",
                    ReleaseSource::Ident => "as its `!llvm.ident` says",
                    ReleaseSource::Default => "by default",
                },
                build: self.document.options().user_llvm.map(|build| build.release.0),
                run_line: self.document.options().run_line,
                llvm: self.file.check.lock().llvm.clone(),
            };
            if self.file.status.lock().replace(status.clone()).as_ref() != Some(&status) {
                self.context.session.editor.notify("irlens/status", status);
            }
        });
    }
}
