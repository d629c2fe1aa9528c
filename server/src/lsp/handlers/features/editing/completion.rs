//! Completion and signature help.

use std::sync::OnceLock;

use anyhow::Result;
use ide::completion::{Candidate, CandidateKind};
use ide::{completion, signature};
use protocol::intrinsics::{Intrinsic, ListIntrinsics};
use syntax::TextRange;
use tower_lsp_server::ls_types::{
    CompletionItemKind, {self as lsp},
};

use super::hover::explanation;
use crate::lsp::convert::capabilities::has;
use crate::lsp::convert::markdown::{
    MarkupFormat, {self},
};
use crate::lsp::jobs::deferred;
use crate::lsp::state::Snapshot;

/// LLVM's intrinsics. The list is empty while LLVM is starting, and where there is none.
pub fn intrinsics(snapshot: &Snapshot) -> &'static [Intrinsic] {
    static TABLE: OnceLock<Vec<Intrinsic>> = OnceLock::new();
    if TABLE.get().is_none() {
        deferred::interactive(
            snapshot,
            "its list of intrinsics",
            TextRange::default(),
            |snapshot| {
                _ = snapshot.llvm().send(&ListIntrinsics).map(|table| TABLE.set(table));
            },
        );
    }
    TABLE.get().map_or(&[], Vec::as_slice)
}

pub fn completion(
    snapshot: &Snapshot,
    params: lsp::CompletionParams,
) -> Result<Option<lsp::CompletionResponse>> {
    let offset = snapshot.offset(params.text_document_position.position);
    let context = snapshot.document.context_at(offset).filter(|_| !snapshot.is_read_only());
    let Some(found) =
        context.and_then(|context| completion::at(&context, offset, &|| intrinsics(snapshot)))
    else {
        return Ok(None);
    };
    let client =
        snapshot.context.capabilities().text_document.completion.clone().unwrap_or_default();
    let kinds = client.completion_item_kind.and_then(|kinds| kinds.value_set).unwrap_or_default();
    let client = client.completion_item.unwrap_or_default();
    let format = MarkupFormat::preferred(client.documentation_format.as_ref());
    let modes = client.insert_text_mode_support.as_ref().map_or(&[][..], |modes| &modes.value_set);
    let mode = Some(lsp::InsertTextMode::ADJUST_INDENTATION).filter(|mode| modes.contains(mode));
    let takes_snippets = has!(client, snippet_support);
    let range = snapshot.range(found.range);
    let item = |(index, candidate): (usize, Candidate)| {
        let snippet = candidate.snippet.filter(|_| takes_snippets);
        lsp::CompletionItem {
            kind: Some(kind(candidate.kind, &kinds)),
            detail: candidate.detail,
            documentation: candidate.term.map(|term| documentation(&format, explanation(term))),
            sort_text: Some(format!("{index:03}")),
            filter_text: candidate.key,
            insert_text_format: snippet.as_ref().map(|_| lsp::InsertTextFormat::SNIPPET),
            insert_text_mode: mode,
            text_edit: Some(
                lsp::TextEdit::new(range, snippet.unwrap_or_else(|| candidate.label.clone()))
                    .into(),
            ),
            label: candidate.label,
            ..Default::default()
        }
    };
    let items = found.candidates.into_iter().enumerate().map(item).collect();
    // What is listed depends on the word so far: a sigil or a few letters bring in more.
    Ok(Some(lsp::CompletionList { is_incomplete: true, items }.into()))
}

/// The protocol's kind. A client that does not list a later one gets one from the first version.
fn kind(kind: CandidateKind, listed: &[CompletionItemKind]) -> CompletionItemKind {
    let either = |later, first| if listed.contains(&later) { later } else { first };
    match kind {
        CandidateKind::Opcode => either(CompletionItemKind::OPERATOR, CompletionItemKind::KEYWORD),
        CandidateKind::Keyword => CompletionItemKind::KEYWORD,
        CandidateKind::Type => either(CompletionItemKind::STRUCT, CompletionItemKind::CLASS),
        CandidateKind::Attribute => CompletionItemKind::PROPERTY,
        CandidateKind::Value => CompletionItemKind::VARIABLE,
        CandidateKind::Block => CompletionItemKind::REFERENCE,
        CandidateKind::Function => CompletionItemKind::FUNCTION,
        CandidateKind::Constant => either(CompletionItemKind::CONSTANT, CompletionItemKind::VALUE),
        CandidateKind::Metadata => CompletionItemKind::VALUE,
        CandidateKind::Field => CompletionItemKind::FIELD,
    }
}

fn documentation(format: &MarkupFormat, markdown: String) -> lsp::Documentation {
    let content = format.render(markdown);
    match content.kind {
        lsp::MarkupKind::Markdown => lsp::Documentation::MarkupContent(content),
        lsp::MarkupKind::PlainText => lsp::Documentation::String(content.value),
    }
}

pub fn signature_help(
    snapshot: &Snapshot,
    params: lsp::SignatureHelpParams,
) -> Result<Option<lsp::SignatureHelp>> {
    let offset = snapshot.offset(params.text_document_position_params.position);
    let context = snapshot.document.context_at(offset);
    let Some(found) =
        context.and_then(|context| signature::at(&context, offset, &|| intrinsics(snapshot)))
    else {
        return Ok(None);
    };
    let column = |end: usize| snapshot.context.encoding().length(&found.label[..end]);
    let client = snapshot.context.capabilities().text_document.signature_help.as_ref();
    let client = client.and_then(|help| help.signature_information.clone()).unwrap_or_default();
    let format = MarkupFormat::preferred(client.documentation_format.as_ref());
    let takes_offsets = has!(client, parameter_information.label_offset_support);
    let parameter = |range: &std::ops::Range<usize>| lsp::ParameterInformation {
        label: if takes_offsets {
            lsp::ParameterLabel::LabelOffsets([column(range.start), column(range.end)])
        } else {
            lsp::ParameterLabel::Simple(found.label[range.clone()].into())
        },
        documentation: None,
    };
    // An index past the end marks no parameter, where none would mark the first.
    let active_parameter = Some(found.active.unwrap_or(found.parameters.len()) as u32);
    let signature = lsp::SignatureInformation {
        parameters: Some(found.parameters.iter().map(parameter).collect()),
        documentation: found
            .explanation
            .map(|text| documentation(&format, markdown::message(text))),
        label: found.label.clone(),
        active_parameter: active_parameter.filter(|_| has!(client, active_parameter_support)),
    };
    Ok(Some(lsp::SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter,
    }))
}
