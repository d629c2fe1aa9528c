//! An open document, through its versions.

use std::panic::{
    AssertUnwindSafe, {self},
};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use analyses::summary::Summary;
use document::{Diagnostic, Document, Encoding, TrackedDiagnostic};
use lint::check::LlvmFindings;
use parking_lot::Mutex;
use syntax::{TextRange, TextSize};
use tokio::sync::mpsc::Receiver;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::{
    TextDocumentContentChangeEvent as Change, {self as lsp},
};

use super::deferred::DeferredResults;
use super::read_only::is_read_only;
use super::session::Session;
use super::settings::{Choices, Settings};
use super::status::{FileStatus, LlvmState};
use super::wakeup::{Busy, Wakeup};
use super::window::Focus;
use crate::config::Config;
use crate::lsp::convert::positions::text_range;

pub struct OpenFile {
    pub uri: lsp::Uri,
    pub is_read_only: bool,
    pub check: Mutex<CheckState>,
    /// The status that the editor was last sent.
    pub status: Mutex<Option<FileStatus>>,
    pub tokens: Mutex<Option<lsp::SemanticTokens>>,
    pub focus: Mutex<Focus>,
    pub publisher: Wakeup,
    checker: Wakeup,
    revision: Mutex<Arc<Revision>>,
    choices: Mutex<Choices>,
    cursor: AtomicU32,
}

/// How far LLVM has got with a file. Once the server is idle, all is of the newest version.
#[derive(Default)]
pub struct CheckState {
    pub llvm: LlvmState,
    pub findings: LlvmFindings,
    /// How long the last verification took.
    pub verification_time: Duration,
    /// Where the test failed when it was last run.
    pub test_failures: Vec<TrackedDiagnostic>,
    /// Where the file disagrees with the rest of its program.
    pub link_findings: Vec<TrackedDiagnostic>,
}

/// What a file's two background jobs wait on. Both channels end with the file.
pub struct JobWakeups {
    pub publish: Receiver<Busy>,
    pub check: Receiver<Busy>,
}

/// One text under one configuration.
pub struct Revision {
    pub document: Document,
    pub version: i32,
    pub config: Arc<Config>,
    pub settings: Arc<Settings>,
    /// A token that is cancelled when there is a newer revision, or the file is closed.
    pub superseded: CancellationToken,
    /// The diagnostics of our own engine, and the number left out, once they are asked for.
    pub diagnostics: OnceLock<(Vec<Diagnostic>, usize)>,
    pub deferred: DeferredResults,
    pub summary: OnceLock<Option<Arc<Summary>>>,
}

impl OpenFile {
    pub fn open(session: &Session, item: lsp::TextDocumentItem) -> Option<(Arc<Self>, JobWakeups)> {
        let settings = session.settings();
        let (config, options) = settings.resolve(session, &item.uri, Choices::default());
        let analyse = || lint::analyse_owned(item.text, Arc::new(options));
        let document = catch_panic(session, &item.uri, analyse)?;
        let revision = Revision::new(document, item.version, config, settings);
        let ((publisher, publish), (checker, check)) = (Wakeup::new(), Wakeup::new());
        let file = Arc::new(Self {
            is_read_only: is_read_only(&item.uri),
            uri: item.uri,
            check: Mutex::default(),
            status: Mutex::default(),
            tokens: Mutex::default(),
            focus: Mutex::default(),
            publisher,
            checker,
            revision: Mutex::new(revision),
            choices: Mutex::default(),
            cursor: AtomicU32::new(0),
        });
        file.wake_jobs(session);
        Some((file, JobWakeups { publish, check }))
    }

    pub fn revision(&self) -> Arc<Revision> {
        self.revision.lock().clone()
    }

    /// Runs `act` unless `revision` is superseded. No edit comes in between.
    pub fn if_current(&self, revision: &Revision, act: impl FnOnce()) {
        let _edits_wait = self.revision.lock();
        if !revision.superseded.is_cancelled() {
            act();
        }
    }

    pub fn edit(&self, session: &Session, version: i32, changes: &[Change]) {
        let mut revision = self.revision.lock();
        let encoding = session.editor.encoding();
        let edit = || {
            let start = revision.document.clone();
            changes.iter().fold(start, |document, change| self.change(document, change, encoding))
        };
        let Some(document) = catch_panic(session, &self.uri, edit) else {
            drop(revision);
            return session.close(&self.uri);
        };
        let (config, settings) = (revision.config.clone(), revision.settings.clone());
        revision.superseded.cancel();
        *revision = Revision::new(document, version, config, settings);
        self.wake_jobs(session);
    }

    pub fn choose(&self, session: &Session, change: impl FnOnce(&mut Choices)) {
        change(&mut self.choices.lock());
        self.reconfigure(session);
    }

    pub fn reconfigure(&self, session: &Session) {
        // Held throughout, so that of two calls the later one has the last word.
        let choices = self.choices.lock();
        let settings = session.settings();
        let (config, options) = settings.resolve(session, &self.uri, choices.clone());
        let mut revision = self.revision.lock();
        let same_options = **revision.document.options() == options;
        let same = same_options
            && revision.config.pipelines() == config.pipelines()
            && revision.config.programs() == config.programs()
            && revision.settings == settings;
        if same || revision.superseded.is_cancelled() {
            return;
        }
        let document = if same_options {
            revision.document.clone()
        } else {
            *self.check.lock() = CheckState::default();
            lint::analyse(&revision.document.text(), Arc::new(options))
        };
        revision.superseded.cancel();
        *revision = Revision::new(document, revision.version, config, settings);
        self.wake_jobs(session);
        session.editor.refresh_diagnostics();
        session.editor.refresh();
    }

    pub fn close(&self, session: &Session) {
        self.revision.lock().superseded.cancel();
        session.editor.withdraw_diagnostics(&self.uri);
    }

    pub fn set_cursor(&self, offset: TextSize) {
        self.cursor.store(offset.into(), Ordering::Relaxed);
    }

    /// Where the user last edited or pointed.
    pub fn cursor(&self) -> TextSize {
        self.cursor.load(Ordering::Relaxed).into()
    }

    fn change(&self, mut document: Document, change: &Change, encoding: Encoding) -> Document {
        let (range, content) = match change.range {
            Some(range) => (text_range(&document, range, encoding), change.text.as_str()),
            None => difference(&document.text(), &change.text),
        };
        document.edit(range, content);
        self.set_cursor(range.start());
        document
    }

    fn wake_jobs(&self, session: &Session) {
        self.publisher.wake(&session.tasks);
        self.checker.wake(&session.tasks);
        session.relink();
    }
}

impl Revision {
    fn new(
        document: Document,
        version: i32,
        config: Arc<Config>,
        settings: Arc<Settings>,
    ) -> Arc<Self> {
        let (superseded, diagnostics, deferred, summary) = Default::default();
        Arc::new(Self {
            document,
            version,
            config,
            settings,
            superseded,
            diagnostics,
            deferred,
            summary,
        })
    }
}

/// The one edit that makes `new` of `old`, so that what is known of the rest is kept.
fn difference<'a>(old: &str, new: &'a str) -> (TextRange, &'a str) {
    fn alike(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum()
    }
    let start = alike(old.chars().zip(new.chars()));
    let (old, new) = (&old[start..], &new[start..]);
    let end = alike(old.chars().rev().zip(new.chars().rev()));
    let range = TextRange::at(TextSize::new(start as u32), TextSize::of(&old[..old.len() - end]));
    (range, &new[..new.len() - end])
}

/// Runs `analyse`, and reports a panic. The server's text may then differ from the editor's, so the
/// caller gives up the file.
fn catch_panic(
    session: &Session,
    uri: &lsp::Uri,
    analyse: impl FnOnce() -> Document,
) -> Option<Document> {
    let document = panic::catch_unwind(AssertUnwindSafe(analyse)).ok();
    if document.is_none() {
        let message = format!(
            "irlens met a bug of its own in {}, and ignores the file until it is opened again. \
             The server's log has details.",
            uri.as_str()
        );
        session.editor.show_message(lsp::MessageType::ERROR, message);
    }
    document
}
