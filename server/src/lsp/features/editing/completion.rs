//! Completion and signature help.

use std::sync::OnceLock;

use analysis::TextRange;
use analysis::editor::completion::{self, Candidate, Kind};
use analysis::editor::intrinsics::{Intrinsic, ListIntrinsics};
use analysis::editor::signature;
use anyhow::Result;
use tower_lsp_server::ls_types::{self as lsp, CompletionItemKind};

use super::hover::explanation;

use crate::lsp::markdown;
use crate::lsp::snapshot::Snapshot;

const LABEL_OFFSETS: &str =
    "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport";

/// Empty while LLVM is starting, and where there is none.
pub fn intrinsics(snapshot: &Snapshot) -> &'static [Intrinsic] {
    static TABLE: OnceLock<Vec<Intrinsic>> = OnceLock::new();
    if TABLE.get().is_none() {
        snapshot.briefly("its list of intrinsics", TextRange::default(), |snapshot| {
            _ = snapshot.llvm().ask(&ListIntrinsics).map(|table| TABLE.set(table));
        });
    }
    TABLE.get().map_or(&[], Vec::as_slice)
}

pub fn completion(
    snapshot: &Snapshot,
    params: lsp::CompletionParams,
) -> Result<Option<lsp::CompletionResponse>> {
    let offset = snapshot.offset(params.text_document_position.position);
    let context = snapshot.document.context_at(offset);
    let Some(found) =
        context.and_then(|context| completion::at(&context, offset, &|| intrinsics(snapshot)))
    else {
        return Ok(None);
    };
    let takes_snippets = snapshot
        .context
        .capabilities()
        .has("/textDocument/completion/completionItem/snippetSupport");
    let range = snapshot.range(found.range);
    let item = |(place, candidate): (usize, Candidate)| {
        let snippet = candidate.snippet.filter(|_| takes_snippets);
        lsp::CompletionItem {
            kind: Some(kind(candidate.kind)),
            detail: candidate.detail,
            documentation: candidate.term.map(|term| documentation(explanation(term))),
            sort_text: Some(format!("{place:03}")),
            filter_text: candidate.key,
            insert_text_format: snippet.as_ref().map(|_| lsp::InsertTextFormat::SNIPPET),
            insert_text_mode: Some(lsp::InsertTextMode::ADJUST_INDENTATION),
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

fn kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Opcode => CompletionItemKind::OPERATOR,
        Kind::Keyword => CompletionItemKind::KEYWORD,
        Kind::Type => CompletionItemKind::STRUCT,
        Kind::Attribute => CompletionItemKind::PROPERTY,
        Kind::Value => CompletionItemKind::VARIABLE,
        Kind::Block => CompletionItemKind::REFERENCE,
        Kind::Function => CompletionItemKind::FUNCTION,
        Kind::Constant => CompletionItemKind::CONSTANT,
        Kind::Metadata => CompletionItemKind::VALUE,
        Kind::Field => CompletionItemKind::FIELD,
    }
}

fn documentation(value: String) -> lsp::Documentation {
    lsp::Documentation::MarkupContent(lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value })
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
    let takes_offsets = snapshot.context.capabilities().has(LABEL_OFFSETS);
    let parameter = |range: &std::ops::Range<usize>| lsp::ParameterInformation {
        label: match takes_offsets {
            true => lsp::ParameterLabel::LabelOffsets([column(range.start), column(range.end)]),
            false => lsp::ParameterLabel::Simple(found.label[range.clone()].into()),
        },
        documentation: None,
    };
    // An index past the end marks no parameter, where none would mark the first.
    let active_parameter = Some(found.active.unwrap_or(found.parameters.len()) as u32);
    let signature = lsp::SignatureInformation {
        parameters: Some(found.parameters.iter().map(parameter).collect()),
        documentation: found.explanation.map(|text| documentation(markdown::message(text))),
        label: found.label.clone(),
        active_parameter,
    };
    Ok(Some(lsp::SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter,
    }))
}
