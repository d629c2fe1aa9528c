//! Gathers a version's diagnostics and gets them to the editor.

use std::sync::{Arc, Weak};

use document::{Diagnostic, Severity};
use itertools::Itertools;
use tokio::sync::mpsc::Receiver;
use tower_lsp_server::ls_types::{self as lsp, DiagnosticSeverity, request};

use super::activity::Busy;
use super::capabilities::{Capabilities, has};
use super::context::Context;
use super::file::OpenFile;
use super::session::Session;
use super::snapshot::Snapshot;
use super::status::{self, LlvmState};
use crate::workers::{Cancellation, Priority};

const SOURCE: &str = "irlens";
const PUBLISH: &str = "textDocument/publishDiagnostics";

/// Publishes whenever it is woken, and skips the versions that were superseded meanwhile.
pub async fn keep_publishing(
    session: Arc<Session>,
    file: Weak<OpenFile>,
    mut changes: Receiver<Busy>,
) {
    while let Some(_busy) = changes.recv().await
        && let Some(file) = file.upgrade()
    {
        let context = Context::new(session.clone(), Priority::Interactive, Cancellation::default());
        let _ = tokio::task::spawn_blocking(move || push(&Snapshot::new(context, file))).await;
    }
}

/// Tells a client that pulls that there is news, though its text is the same.
pub fn invite_pull(session: &Session) {
    if session.editor.capabilities().pulls_diagnostics() {
        session.editor.prompt::<request::WorkspaceDiagnosticRefresh>((), &session.activity);
    }
}

pub fn withdraw(session: &Session, uri: &lsp::Uri) {
    if !session.editor.capabilities().pulls_diagnostics() {
        let params = lsp::PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None);
        session.editor.notify(PUBLISH, params);
    }
}

/// Our own engine's gravest diagnostics, and the number left out.
pub fn own(snapshot: &Snapshot) -> &(Vec<Diagnostic>, usize) {
    let limit = snapshot.revision.settings.max_diagnostics();
    snapshot
        .revision
        .diagnostics
        .get_or_init(|| lint::most_severe_diagnostics(&snapshot.document, limit))
}

/// What the editor shows for this version.
pub fn shown(snapshot: &Snapshot) -> Vec<Diagnostic> {
    gather(snapshot).0
}

pub fn convert(snapshot: &Snapshot, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let client = snapshot.context.capabilities();
    let (linked, quoted) = match takes_related(client) {
        true => (&diagnostic.related[..], &[][..]),
        false => (&[][..], &diagnostic.related[..]),
    };
    let notes = quoted.iter().map(|related| {
        format!("line {}: {}", snapshot.position(related.range.start()).line + 1, related.message)
    });
    let notes = notes.collect_vec();
    let related = linked.iter().map(|related| lsp::DiagnosticRelatedInformation {
        location: snapshot.location(related.range),
        message: related.message.clone(),
    });
    let help = diagnostic.help.as_ref().map(|help| format!("help: {help}"));
    let rule = diagnostic.rule.name;
    let is_dead_code = diagnostic.rule.has(document::Tag::Unnecessary);
    lsp::Diagnostic {
        range: snapshot.range(diagnostic.range),
        severity: Some(match diagnostic.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(lsp::NumberOrString::String(rule.into())),
        source: Some(SOURCE.into()),
        message: [&diagnostic.message]
            .into_iter()
            .chain(&diagnostic.label)
            .chain(&notes)
            .chain(&help)
            .join("\n"),
        related_information: (related.len() > 0).then(|| related.collect()),
        tags: (is_dead_code && takes_tags(client)).then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}

fn takes_related(client: &Capabilities) -> bool {
    has!(client.text_document, publish_diagnostics.related_information)
        || client.pulls_diagnostics() && has!(client.text_document, diagnostic.related_information)
}

/// A client that takes any tag must cope with those that it does not list.
fn takes_tags(client: &Capabilities) -> bool {
    let pushed = client.text_document.publish_diagnostics.as_ref();
    let pulled = client.text_document.diagnostic.as_ref().filter(|_| client.pulls_diagnostics());
    pushed.is_some_and(|it| it.tag_support.is_some())
        || pulled.is_some_and(|it| it.tag_support.is_some())
}

fn push(snapshot: &Snapshot) {
    if !snapshot.context.capabilities().pulls_diagnostics() {
        let diagnostics = report(snapshot);
        let (uri, version) = (snapshot.uri.clone(), Some(snapshot.version));
        let params = lsp::PublishDiagnosticsParams::new(uri, diagnostics, version);
        let send = || snapshot.context.session.editor.notify(PUBLISH, params);
        snapshot.file.if_current(&snapshot.revision, send);
    }
    status::report(snapshot);
}

/// What the editor shows for this version, with notices of what it does not.
pub fn report(snapshot: &Snapshot) -> Vec<lsp::Diagnostic> {
    let (diagnostics, left_out) = gather(snapshot);
    let mut report = diagnostics.iter().map(|found| convert(snapshot, found)).collect_vec();
    if left_out > 0 {
        report.push(notice(format!(
            "showing the {} gravest diagnostics, and not {left_out} more\n\
             help: raise the setting `irlens.maxDiagnostics`, or run `irlens check`",
            diagnostics.len()
        )));
    }
    if let LlvmState::Unverified(reason) = &snapshot.file.findings.lock().state {
        report.push(notice(format!("this file was not verified: {reason}")));
    }
    report
}

/// The gravest diagnostics in the order of the text, and the number left out.
fn gather(snapshot: &Snapshot) -> (Vec<Diagnostic>, usize) {
    let limit = snapshot.revision.settings.max_diagnostics();
    let (mut diagnostics, mut left_out) = own(snapshot).clone();
    let findings = snapshot.file.findings.lock();
    findings.overrule(&snapshot.document, &mut diagnostics);
    diagnostics.extend(findings.placed_in(&snapshot.document));
    diagnostics.sort_by_key(|diagnostic| (diagnostic.severity(), diagnostic.range.start()));
    left_out += diagnostics.len().saturating_sub(limit);
    diagnostics.truncate(limit);
    diagnostics.sort_by_key(|diagnostic| diagnostic.range.start());
    (diagnostics, left_out)
}

fn notice(message: String) -> lsp::Diagnostic {
    let (severity, source) = (Some(DiagnosticSeverity::INFORMATION), Some(SOURCE.into()));
    lsp::Diagnostic { severity, source, message, ..Default::default() }
}
