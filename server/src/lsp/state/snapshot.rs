//! One version of an open document, as a request sees it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use document::edit::keep_comments;
use document::{Diagnostic, Document, Edit, Module};
use protocol::request::Llvm;
use syntax::lines::LineEnd;
use syntax::{Release, TextRange, TextSize};
use tower_lsp_server::ls_types::{
    OneOf, {self as lsp},
};
use upgrade::{Fitter, Gaps};

use super::context::RequestContext;
use super::file::{OpenFile, Revision};
use super::session::Session;
use crate::config::Config;
use crate::lsp::convert::capabilities::has;
use crate::lsp::convert::{diagnostics, path_of, positions};
use crate::workers::Priority;

#[derive(Clone)]
pub struct Snapshot {
    pub document: Document,
    /// The document's URI, as the editor spells it.
    pub uri: lsp::Uri,
    pub version: i32,
    pub context: RequestContext,
    pub file: Arc<OpenFile>,
    pub revision: Arc<Revision>,
}

impl Snapshot {
    pub fn new(context: RequestContext, file: Arc<OpenFile>) -> Self {
        let revision = file.revision();
        Self::at(context, file, revision)
    }

    /// A snapshot for background work, which a newer revision cancels.
    pub fn for_job(
        session: Arc<Session>,
        file: Arc<OpenFile>,
        revision: Arc<Revision>,
        priority: Priority,
    ) -> Self {
        let context = RequestContext::new(session, priority, revision.superseded.clone());
        Self::at(context, file, revision)
    }

    fn at(context: RequestContext, file: Arc<OpenFile>, revision: Arc<Revision>) -> Self {
        let (document, uri) = (revision.document.clone(), file.uri.clone());
        Self { document, uri, version: revision.version, context, file, revision }
    }

    /// LLVM, whose calls block, and fail once the request is cancelled. Hover, hints and lenses
    /// reach it only through deferred work.
    pub fn llvm(&self) -> &dyn Llvm {
        self.context.llvm()
    }

    /// The nearest `irlens.toml`.
    pub fn config(&self) -> &Config {
        &self.revision.config
    }

    /// The document's path, if it is a file.
    pub fn path(&self) -> Option<PathBuf> {
        path_of(&self.uri)
    }

    /// Whether the document has since been edited or closed.
    pub fn is_stale(&self) -> bool {
        self.revision.superseded.is_cancelled()
    }

    /// Whether the document is a view, such as the text of a bitcode file. It is offered no edits.
    pub fn is_read_only(&self) -> bool {
        self.file.is_read_only
    }

    pub fn require_writable(&self) -> Result<()> {
        ensure!(
            !self.is_read_only(),
            "this text is read-only; save it as a `.ll` file to change it"
        );
        Ok(())
    }

    /// Fails where [`Self::apply`] can never work.
    pub fn require_applicable(&self) -> Result<()> {
        self.require_writable()?;
        ensure!(
            self.context.capabilities().applies_edits(),
            "this editor takes no edits from a command"
        );
        Ok(())
    }

    /// `edits`, which lie in one module, in the syntax of that module's release.
    pub fn fit(&self, edits: Vec<Edit>) -> Result<Vec<Edit>> {
        let module = edits.first().and_then(|edit| self.document.module_at(edit.range.start()));
        if let Some(reason) = module.and_then(Module::edit_refusal) {
            bail!(reason);
        }
        let Some(module) = module.filter(|module| module.release().number < Release::LINKED) else {
            return Ok(edits);
        };
        Ok(keep_comments(module, Fitter::new(Gaps::Closed).fit(module, edits)?))
    }

    pub fn offset(&self, position: lsp::Position) -> TextSize {
        positions::offset(&self.document, position, self.context.encoding())
    }

    pub fn text_range(&self, range: lsp::Range) -> TextRange {
        positions::text_range(&self.document, range, self.context.encoding())
    }

    pub fn position(&self, offset: TextSize) -> lsp::Position {
        positions::position(&self.document, offset, self.context.encoding())
    }

    pub fn range(&self, range: TextRange) -> lsp::Range {
        positions::range(&self.document, range, self.context.encoding())
    }

    pub fn location(&self, range: TextRange) -> lsp::Location {
        lsp::Location::new(self.uri.clone(), self.range(range))
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        diagnostics::convert(self.context.capabilities(), &self.uri, &self.document, diagnostic)
    }

    /// Converts edits, and gives new lines the file's line ends.
    pub fn text_edits(&self, edits: impl IntoIterator<Item = Edit>) -> Vec<lsp::TextEdit> {
        // One line is too few to go by, as a comment may hold a stray CR.
        const LINES_SAMPLED: u32 = 16;
        let sample = TextRange::up_to(self.offset(lsp::Position::new(LINES_SAMPLED, 0)));
        let line_end = LineEnd::of(self.document.slice(sample).as_bytes());
        let convert = |edit: Edit| {
            lsp::TextEdit::new(self.range(edit.range), line_end.adapt(&edit.content).into())
        };
        edits.into_iter().map(convert).collect()
    }

    /// An edit that names this version, so that the editor refuses it on another.
    pub fn workspace_edit(&self, edits: impl IntoIterator<Item = Edit>) -> lsp::WorkspaceEdit {
        let (uri, edits) = (self.uri.clone(), self.text_edits(edits));
        if !has!(self.context.capabilities().workspace, workspace_edit.document_changes) {
            return lsp::WorkspaceEdit::new([(uri, edits)].into());
        }
        let edit = lsp::TextDocumentEdit {
            text_document: lsp::OptionalVersionedTextDocumentIdentifier::new(uri, self.version),
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        let document_changes = Some(lsp::DocumentChanges::Edits(vec![edit]));
        lsp::WorkspaceEdit { document_changes, ..Default::default() }
    }

    /// Has the editor make the edits, unless the text has changed meanwhile.
    pub fn apply(&self, label: &str, edits: impl IntoIterator<Item = Edit>) -> Result<()> {
        self.require_applicable()?;
        ensure!(!self.is_stale(), "the file changed meanwhile, so nothing was applied");
        self.context.apply_workspace_edit(label, self.workspace_edit(edits))
    }
}
