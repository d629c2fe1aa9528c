//! Navigation, rename, completion, documentation, tokens and formatting.

use analysis::TextSize;
use analysis::editor::names;
use analysis::ir::Local;
use anyhow::Result;
use tower_lsp_server::ls_types as lsp;

use super::Feature;
use crate::lsp::capabilities::Capabilities;
use crate::lsp::context::Context;
use crate::lsp::hover::Section;
use crate::lsp::markdown;
use crate::lsp::snapshot::Snapshot;

pub struct Editing;

impl Feature for Editing {
    fn declare(&self, _client: &Capabilities, server: &mut lsp::ServerCapabilities) {
        server.definition_provider = Some(lsp::OneOf::Left(true));
    }

    fn hover(&self, snapshot: &Snapshot, offset: TextSize) -> Vec<Section> {
        value_hover(snapshot, offset).into_iter().collect()
    }
}

fn value_hover(snapshot: &Snapshot, offset: TextSize) -> Option<Section> {
    let context = snapshot.document.context_at(offset)?;
    let name = names::at(&context, &context.item.parse(), offset)?;
    let Local::Value(value) = name.referent.local(context.module)? else { return None };
    let value = &context.item.body()?[value];
    let text = format!("{} {}", value.ty, value.name.spelling(context.source()));
    Some(Section { range: name.range, markdown: markdown::block("llvm", &text) })
}

pub fn definition(
    snapshot: &Snapshot,
    params: lsp::GotoDefinitionParams,
) -> Result<Option<lsp::GotoDefinitionResponse>> {
    let offset = snapshot.offset(params.text_document_position_params.position);
    let found = snapshot.document.context_at(offset).and_then(|context| {
        names::at(&context, &context.item.parse(), offset)?.referent.definition(context.module)
    });
    Ok(found.map(|range| vec![snapshot.location(range)].into()))
}

pub fn declaration(
    _snapshot: &Snapshot,
    _params: lsp::request::GotoDeclarationParams,
) -> Result<Option<lsp::GotoDefinitionResponse>> {
    Ok(None)
}

pub fn type_definition(
    _snapshot: &Snapshot,
    _params: lsp::request::GotoTypeDefinitionParams,
) -> Result<Option<lsp::GotoDefinitionResponse>> {
    Ok(None)
}

pub fn references(
    _snapshot: &Snapshot,
    _params: lsp::ReferenceParams,
) -> Result<Option<Vec<lsp::Location>>> {
    Ok(None)
}

pub fn highlights(
    _snapshot: &Snapshot,
    _params: lsp::DocumentHighlightParams,
) -> Result<Option<Vec<lsp::DocumentHighlight>>> {
    Ok(None)
}

pub fn outline(
    _snapshot: &Snapshot,
    _params: lsp::DocumentSymbolParams,
) -> Result<Option<lsp::DocumentSymbolResponse>> {
    Ok(None)
}

pub fn prepare_call_hierarchy(
    _snapshot: &Snapshot,
    _params: lsp::CallHierarchyPrepareParams,
) -> Result<Option<Vec<lsp::CallHierarchyItem>>> {
    Ok(None)
}

pub fn folding_ranges(
    _snapshot: &Snapshot,
    _params: lsp::FoldingRangeParams,
) -> Result<Option<Vec<lsp::FoldingRange>>> {
    Ok(None)
}

pub fn selection_ranges(
    _snapshot: &Snapshot,
    _params: lsp::SelectionRangeParams,
) -> Result<Option<Vec<lsp::SelectionRange>>> {
    Ok(None)
}

pub fn prepare_rename(
    _snapshot: &Snapshot,
    _params: lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::PrepareRenameResponse>> {
    Ok(None)
}

pub fn rename(
    _snapshot: &Snapshot,
    _params: lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>> {
    Ok(None)
}

pub fn completion(
    _snapshot: &Snapshot,
    _params: lsp::CompletionParams,
) -> Result<Option<lsp::CompletionResponse>> {
    Ok(None)
}

pub fn signature_help(
    _snapshot: &Snapshot,
    _params: lsp::SignatureHelpParams,
) -> Result<Option<lsp::SignatureHelp>> {
    Ok(None)
}

pub fn tokens_in_range(
    _snapshot: &Snapshot,
    _params: lsp::SemanticTokensRangeParams,
) -> Result<Option<lsp::SemanticTokensRangeResult>> {
    Ok(None)
}

pub fn tokens(
    _snapshot: &Snapshot,
    _params: lsp::SemanticTokensParams,
) -> Result<Option<lsp::SemanticTokensResult>> {
    Ok(None)
}

pub fn tokens_delta(
    _snapshot: &Snapshot,
    _params: lsp::SemanticTokensDeltaParams,
) -> Result<Option<lsp::SemanticTokensFullDeltaResult>> {
    Ok(None)
}

pub fn format(
    _snapshot: &Snapshot,
    _params: lsp::DocumentFormattingParams,
) -> Result<Option<Vec<lsp::TextEdit>>> {
    Ok(None)
}

pub fn format_range(
    _snapshot: &Snapshot,
    _params: lsp::DocumentRangeFormattingParams,
) -> Result<Option<Vec<lsp::TextEdit>>> {
    Ok(None)
}

pub fn workspace_symbols(
    _context: &Context,
    _params: lsp::WorkspaceSymbolParams,
) -> Result<Option<lsp::WorkspaceSymbolResponse>> {
    Ok(None)
}

pub fn incoming_calls(
    _context: &Context,
    _params: lsp::CallHierarchyIncomingCallsParams,
) -> Result<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
    Ok(None)
}

pub fn outgoing_calls(
    _context: &Context,
    _params: lsp::CallHierarchyOutgoingCallsParams,
) -> Result<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
    Ok(None)
}

pub fn resolve_completion(
    _context: &Context,
    item: lsp::CompletionItem,
) -> Result<lsp::CompletionItem> {
    Ok(item)
}
