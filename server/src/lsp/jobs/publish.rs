//! Gets a version's diagnostics to the editor, and tells it that its views are behind.

use std::sync::{Arc, Weak};

use document::Severity;
use itertools::Itertools;
use tokio::sync::mpsc::Receiver;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types as lsp;

use crate::lsp::convert::diagnostics::notice;
use crate::lsp::state::{Busy, LlvmState, OpenFile, RequestContext, Session, Snapshot};
use crate::workers::Priority;

/// Publishes whenever it is woken, and skips the versions that were superseded meanwhile.
pub(super) async fn keep_publishing(
    session: Arc<Session>,
    file: Weak<OpenFile>,
    mut changes: Receiver<Busy>,
) {
    let mut announced = Weak::new();
    while let Some(_busy) = changes.recv().await
        && let Some(file) = file.upgrade()
    {
        let context =
            RequestContext::new(session.clone(), Priority::Interactive, CancellationToken::new());
        let snapshot = Snapshot::new(context, file);
        let revision = Arc::downgrade(&snapshot.revision);
        if !revision.ptr_eq(&announced) {
            snapshot.context.outdate_views(&snapshot.uri);
        }
        announced = revision;
        let _ = tokio::task::spawn_blocking(move || push(&snapshot)).await;
    }
}

fn push(snapshot: &Snapshot) {
    if !snapshot.context.capabilities().pulls_diagnostics() {
        let diagnostics = report(snapshot);
        let (uri, version) = (snapshot.uri.clone(), Some(snapshot.version));
        let params = lsp::PublishDiagnosticsParams::new(uri, diagnostics, version);
        let send = || snapshot.context.session.editor.publish_diagnostics(params);
        snapshot.file.if_current(&snapshot.revision, send);
    }
    snapshot.report_status();
}

/// What the editor shows for this version, with notices of what it does not.
pub fn report(snapshot: &Snapshot) -> Vec<lsp::Diagnostic> {
    let (mut diagnostics, mut left_out) = snapshot.most_severe_diagnostics();
    let (window, count) = (snapshot.window(), diagnostics.len());
    diagnostics.retain(|it| it.severity != Severity::Hint || window.intersect(it.range).is_some());
    // Hints show only in the text, so those out of view are not missed.
    left_out += if left_out > 0 { count - diagnostics.len() } else { 0 };
    let mut report = diagnostics.iter().map(|found| snapshot.diagnostic(found)).collect_vec();
    if left_out > 0 {
        report.push(notice(format!(
            "showing the {} most severe diagnostics, and not {left_out} more\n\
             help: raise the setting `irlens.maxDiagnostics`, or run `irlens check`",
            diagnostics.len()
        )));
    }
    if let LlvmState::Unverified(reason) = &snapshot.file.check.lock().llvm {
        report.push(notice(format!("this file was not verified: {reason}")));
    }
    report
}
