//! Each method of the protocol, wired to its handler.
//!
//! A handler changes the session, or takes its snapshot, before its first `await`. After that, the
//! next message may already have been handled.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types as lsp;
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};

use super::features::{
    editing, {self},
};
use super::routes::{Route, Routes};
use super::{actions, capabilities, commands, dispatch, hover, lenses, views};
use crate::lsp::convert::capabilities::Capabilities;
use crate::lsp::jobs;
use crate::lsp::jobs::{publish, settings};
use crate::lsp::state::{Permissions, RequestContext, Session, Settings, Snapshot};
use crate::lsp::transport::Outbox;
use crate::workers::Priority;

pub struct Backend {
    pub session: Arc<Session>,
    routes: Routes,
}

pub fn service(outbox: Outbox) -> (LspService<Backend>, ClientSocket) {
    let routes = commands::routes();
    let requests: Vec<_> = routes.requests().collect();
    let mut builder =
        LspService::build(|client| Backend { session: Session::new(client, outbox), routes });
    for (method, route) in requests {
        let handler =
            move |backend: &Backend, params: Value| backend.run_route(route.clone(), params);
        builder = builder.custom_method(method, handler);
    }
    builder
        .custom_method("irlens/idle", Backend::idle)
        .custom_method("window/workDoneProgress/cancel", Backend::cancel_progress)
        .finish()
}

impl Backend {
    fn context(&self) -> RequestContext {
        RequestContext::new(self.session.clone(), Priority::Interactive, CancellationToken::new())
    }

    fn snapshot(&self, uri: &lsp::Uri) -> Option<Snapshot> {
        self.context().snapshot(uri)
    }

    /// Takes a snapshot, and notes where the user is, for background work to start there.
    fn snapshot_at(&self, uri: &lsp::Uri, position: lsp::Position) -> Option<Snapshot> {
        let snapshot = self.snapshot(uri)?;
        snapshot.file.set_cursor(snapshot.offset(position));
        snapshot.look_at(position.line, false);
        Some(snapshot)
    }

    fn required_snapshot(&self, uri: &lsp::Uri) -> Result<Snapshot> {
        let error = || Error::invalid_params(format!("{} is not open", uri.as_str()));
        self.snapshot(uri).ok_or_else(error)
    }

    fn run_route(
        &self,
        route: Route,
        params: Value,
    ) -> impl Future<Output = Result<Value>> + use<> {
        let context = self.context();
        let snapshot = parse(params.get("uri")).and_then(|uri| self.required_snapshot(&uri));
        async move {
            match route {
                Route::Document(handler) => {
                    dispatch::run(snapshot?, params, move |context, params| {
                        handler(context, params)
                    })
                    .await
                }
                Route::Global(handler) => {
                    dispatch::run(context, params, move |context, params| handler(context, params))
                        .await
                }
            }
        }
    }

    async fn run_command(&self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let error = || Error::invalid_params(format!("there is no command `{name}`"));
        let route = self.routes.find_command(name).ok_or_else(error)?;
        self.run_route(route, arguments.into_iter().next().unwrap_or_default()).await
    }

    /// Responds when no background work is left.
    async fn idle(&self) -> Result<()> {
        self.session.tasks.wait().await;
        Ok(())
    }

    async fn cancel_progress(&self, params: lsp::WorkDoneProgressCancelParams) {
        self.session.progress_tokens.cancel(&params.token);
    }
}

fn parse<T: DeserializeOwned>(value: Option<&Value>) -> Result<T> {
    T::deserialize(value.unwrap_or(&Value::Null))
        .map_err(|error| Error::invalid_params(format!("the request names no document: {error}")))
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: lsp::InitializeParams) -> Result<lsp::InitializeResult> {
        let client = Capabilities::new(params.capabilities);
        let capabilities = capabilities::offer(&client, &self.routes);
        self.session.editor.set_capabilities(client);
        params.process_id.inspect(|&id| self.session.parent.watch(id));
        // The options are the section `irlens`, or an object that holds it.
        let options = params.initialization_options.unwrap_or_default();
        let section = options.get("irlens").unwrap_or(&options).clone();
        let settings = Settings::new(section, &self.session.editor);
        self.session.permissions.get_or_init(|| Permissions::new(&settings));
        self.session.set_settings(settings);
        #[expect(deprecated, reason = "older clients name only a root")]
        let root = params.root_uri.or_else(|| lsp::Uri::from_file_path(params.root_path?));
        let folders = params.workspace_folders.unwrap_or_default();
        let root = root.filter(|_| folders.is_empty());
        self.session.change_folders(folders.into_iter().map(|folder| folder.uri).chain(root), []);
        let name = params.client_info.map_or_else(|| "a client".into(), |client| client.name);
        let folders = self.session.folders.lock().clone();
        tracing::info!("irlens {} serves {name} in {folders:?}", env!("CARGO_PKG_VERSION"));
        let version = Some(env!("CARGO_PKG_VERSION").into());
        let server_info = Some(lsp::ServerInfo { name: "irlens".into(), version });
        Ok(lsp::InitializeResult { capabilities, server_info, offset_encoding: None })
    }

    async fn initialized(&self, _: lsp::InitializedParams) {
        settings::watch(&self.session);
        settings::fetch(&self.session).await;
    }

    async fn shutdown(&self) -> Result<()> {
        self.session.shut_down();
        Ok(())
    }

    async fn did_open(&self, params: lsp::DidOpenTextDocumentParams) {
        if let Some((file, wakeups)) = self.session.open(params.text_document) {
            jobs::start(&self.session, &file, wakeups);
        }
    }

    async fn did_change(&self, params: lsp::DidChangeTextDocumentParams) {
        if let Some(file) = self.session.file(&params.text_document.uri) {
            file.edit(&self.session, params.text_document.version, &params.content_changes);
            let snapshot = Snapshot::new(self.context(), file);
            snapshot.look_at(snapshot.document.line_of(snapshot.file.cursor()), false);
        }
    }

    async fn did_save(&self, params: lsp::DidSaveTextDocumentParams) {
        let (snapshot, _busy) =
            (self.snapshot(&params.text_document.uri), self.session.tasks.token());
        let renew = |snapshot: &Snapshot, ()| {
            snapshot.renew_view_files(views::make);
            Ok(Some(()))
        };
        let _ = dispatch::read(snapshot, (), renew).await;
    }

    async fn did_close(&self, params: lsp::DidCloseTextDocumentParams) {
        self.session.close(&params.text_document.uri);
        self.context().outdate_views(&params.text_document.uri);
    }

    async fn did_change_configuration(&self, params: lsp::DidChangeConfigurationParams) {
        match params.settings.get("irlens") {
            Some(section) => {
                self.session.set_settings(Settings::new(section.clone(), &self.session.editor))
            }
            None => settings::fetch(&self.session).await,
        }
    }

    async fn did_change_watched_files(&self, _: lsp::DidChangeWatchedFilesParams) {
        self.session.reconfigure();
    }

    async fn did_change_workspace_folders(&self, params: lsp::DidChangeWorkspaceFoldersParams) {
        let uris =
            |folders: Vec<lsp::WorkspaceFolder>| folders.into_iter().map(|folder| folder.uri);
        self.session.change_folders(uris(params.event.added), uris(params.event.removed));
    }

    async fn diagnostic(
        &self,
        params: lsp::DocumentDiagnosticParams,
    ) -> Result<lsp::DocumentDiagnosticReportResult> {
        let snapshot = self.snapshot(&params.text_document.uri);
        let pull = |snapshot: &Snapshot, ()| Ok(Some(publish::report(snapshot)));
        let items = dispatch::read(snapshot, (), pull).await?.unwrap_or_default();
        let report = lsp::RelatedFullDocumentDiagnosticReport {
            related_documents: None,
            full_document_diagnostic_report: lsp::FullDocumentDiagnosticReport {
                result_id: None,
                items,
            },
        };
        Ok(lsp::DocumentDiagnosticReport::Full(report).into())
    }

    async fn hover(&self, params: lsp::HoverParams) -> Result<Option<lsp::Hover>> {
        let position_params = params.text_document_position_params;
        let snapshot =
            self.snapshot_at(&position_params.text_document.uri, position_params.position);
        let respond =
            |snapshot: &Snapshot, position| Ok(hover::respond(snapshot, snapshot.offset(position)));
        dispatch::read(snapshot, position_params.position, respond).await
    }

    async fn code_action(
        &self,
        params: lsp::CodeActionParams,
    ) -> Result<Option<lsp::CodeActionResponse>> {
        let snapshot = self.snapshot_at(&params.text_document.uri, params.range.start);
        dispatch::read(snapshot, params, |snapshot, params| {
            Ok(Some(actions::list(snapshot, &params)))
        })
        .await
    }

    async fn code_action_resolve(&self, action: lsp::CodeAction) -> Result<lsp::CodeAction> {
        if action.data.is_none() {
            return Ok(action);
        }
        let id: actions::ActionId = parse(action.data.as_ref())?;
        let resolve =
            |snapshot: &Snapshot, id| Ok(snapshot.workspace_edit(actions::resolve(snapshot, &id)?));
        let edit = dispatch::run(self.required_snapshot(&id.uri)?, id, resolve).await?;
        Ok(lsp::CodeAction { edit: Some(edit), ..action })
    }

    async fn code_lens(&self, params: lsp::CodeLensParams) -> Result<Option<Vec<lsp::CodeLens>>> {
        let snapshot = self.snapshot(&params.text_document.uri);
        dispatch::read(snapshot, (), |snapshot, ()| Ok(Some(lenses::list(snapshot)))).await
    }

    async fn code_lens_resolve(&self, lens: lsp::CodeLens) -> Result<lsp::CodeLens> {
        if lens.data.is_none() {
            return Ok(lens);
        }
        let id: lenses::LensId = parse(lens.data.as_ref())?;
        let snapshot = self.required_snapshot(&id.uri)?;
        dispatch::run(snapshot, lens, move |snapshot, lens| lenses::resolve(snapshot, &id, lens))
            .await
    }

    async fn inlay_hint(
        &self,
        params: lsp::InlayHintParams,
    ) -> Result<Option<Vec<lsp::InlayHint>>> {
        let hints = |snapshot: &Snapshot, range| {
            let range = snapshot.in_view(snapshot.text_range(range));
            Ok(Some(
                features::ALL
                    .iter()
                    .flat_map(|feature| feature.inlay_hints(snapshot, range))
                    .collect(),
            ))
        };
        dispatch::read(self.snapshot(&params.text_document.uri), params.range, hints).await
    }

    async fn execute_command(&self, params: lsp::ExecuteCommandParams) -> Result<Option<Value>> {
        let result = self.run_command(&params.command, params.arguments).await?;
        if params.command == actions::CHOOSE_COMMAND && !result.is_null() {
            let chosen: lsp::Command = parse(Some(&result))?;
            let arguments = chosen.arguments.unwrap_or_default();
            return self.run_command(&chosen.command, arguments).await.map(Some);
        }
        Ok(Some(result))
    }

    async fn goto_definition(
        &self,
        params: lsp::GotoDefinitionParams,
    ) -> Result<Option<lsp::GotoDefinitionResponse>> {
        let uri = &params.text_document_position_params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::definition).await
    }

    async fn goto_declaration(
        &self,
        params: lsp::request::GotoDeclarationParams,
    ) -> Result<Option<lsp::GotoDefinitionResponse>> {
        let uri = &params.text_document_position_params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::declaration).await
    }

    async fn goto_type_definition(
        &self,
        params: lsp::request::GotoTypeDefinitionParams,
    ) -> Result<Option<lsp::GotoDefinitionResponse>> {
        let uri = &params.text_document_position_params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::type_definition).await
    }

    async fn references(&self, params: lsp::ReferenceParams) -> Result<Option<Vec<lsp::Location>>> {
        let uri = &params.text_document_position.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::references).await
    }

    async fn document_highlight(
        &self,
        params: lsp::DocumentHighlightParams,
    ) -> Result<Option<Vec<lsp::DocumentHighlight>>> {
        let uri = &params.text_document_position_params.text_document.uri;
        let snapshot = self.snapshot_at(uri, params.text_document_position_params.position);
        dispatch::read(snapshot, params, editing::highlights).await
    }

    async fn document_symbol(
        &self,
        params: lsp::DocumentSymbolParams,
    ) -> Result<Option<lsp::DocumentSymbolResponse>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::outline).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: lsp::CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyItem>>> {
        let uri = &params.text_document_position_params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::prepare_call_hierarchy).await
    }

    async fn folding_range(
        &self,
        params: lsp::FoldingRangeParams,
    ) -> Result<Option<Vec<lsp::FoldingRange>>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::folding_ranges).await
    }

    async fn selection_range(
        &self,
        params: lsp::SelectionRangeParams,
    ) -> Result<Option<Vec<lsp::SelectionRange>>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::selection_ranges).await
    }

    async fn prepare_rename(
        &self,
        params: lsp::TextDocumentPositionParams,
    ) -> Result<Option<lsp::PrepareRenameResponse>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::prepare_rename).await
    }

    async fn rename(&self, params: lsp::RenameParams) -> Result<Option<lsp::WorkspaceEdit>> {
        let uri = &params.text_document_position.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::rename).await
    }

    async fn completion(
        &self,
        params: lsp::CompletionParams,
    ) -> Result<Option<lsp::CompletionResponse>> {
        let uri = &params.text_document_position.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::completion).await
    }

    async fn signature_help(
        &self,
        params: lsp::SignatureHelpParams,
    ) -> Result<Option<lsp::SignatureHelp>> {
        let uri = &params.text_document_position_params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::signature_help).await
    }

    async fn semantic_tokens_range(
        &self,
        params: lsp::SemanticTokensRangeParams,
    ) -> Result<Option<lsp::SemanticTokensRangeResult>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::tokens_in_range).await
    }

    async fn semantic_tokens_full(
        &self,
        params: lsp::SemanticTokensParams,
    ) -> Result<Option<lsp::SemanticTokensResult>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::tokens).await
    }

    async fn semantic_tokens_full_delta(
        &self,
        params: lsp::SemanticTokensDeltaParams,
    ) -> Result<Option<lsp::SemanticTokensFullDeltaResult>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::tokens_delta).await
    }

    async fn formatting(
        &self,
        params: lsp::DocumentFormattingParams,
    ) -> Result<Option<Vec<lsp::TextEdit>>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::format).await
    }

    async fn range_formatting(
        &self,
        params: lsp::DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<lsp::TextEdit>>> {
        let uri = &params.text_document.uri;
        dispatch::read(self.snapshot(uri), params, editing::format_range).await
    }

    async fn symbol(
        &self,
        params: lsp::WorkspaceSymbolParams,
    ) -> Result<Option<lsp::WorkspaceSymbolResponse>> {
        dispatch::run(self.context(), params, editing::workspace_symbols).await
    }

    async fn incoming_calls(
        &self,
        params: lsp::CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
        dispatch::run(self.context(), params, editing::incoming_calls).await
    }

    async fn outgoing_calls(
        &self,
        params: lsp::CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
        dispatch::run(self.context(), params, editing::outgoing_calls).await
    }
}
