//! Semantic tokens, in the protocol's relative form.

use anyhow::Result;
use document::Position;
use ide::tokens;
use ide::tokens::{Class, Modifier};
use itertools::Itertools;
use syntax::TextRange;
use tower_lsp_server::ls_types::{
    SemanticToken, {self as lsp},
};

use crate::lsp::convert::capabilities::Capabilities;
use crate::lsp::state::Snapshot;

/// The size of a token in integers, by which the protocol counts an edit.
const INTEGERS_PER_TOKEN: usize = 5;

/// The token types and modifiers that both sides know, each as its index among ours.
struct Legend {
    types: Vec<usize>,
    modifiers: Vec<usize>,
}

impl Legend {
    /// The legend for a client. One that lists no type at all gets the whole legend.
    fn new(client: &Capabilities) -> Self {
        let client = client.text_document.semantic_tokens.as_ref();
        let client = client.filter(|client| !client.token_types.is_empty());
        let types = Class::NAMES.iter().positions(|&name| {
            client.is_none_or(|client| client.token_types.contains(&name.into()))
        });
        let modifiers = Modifier::NAMES.iter().positions(|&name| {
            client.is_none_or(|client| client.token_modifiers.contains(&name.into()))
        });
        Self { types: types.collect(), modifiers: modifiers.collect() }
    }

    fn token_type(&self, class: Class) -> Option<u32> {
        Some(self.types.binary_search(&(class as usize)).ok()? as u32)
    }

    fn bitset(&self, modifiers: u32) -> u32 {
        self.modifiers.iter().enumerate().map(|(bit, ours)| (modifiers >> ours & 1) << bit).sum()
    }
}

pub fn options(client: &Capabilities) -> lsp::SemanticTokensOptions {
    let Legend { types, modifiers } = Legend::new(client);
    lsp::SemanticTokensOptions {
        legend: lsp::SemanticTokensLegend {
            token_types: types.into_iter().map(|index| Class::NAMES[index].into()).collect(),
            token_modifiers: modifiers
                .into_iter()
                .map(|index| Modifier::NAMES[index].into())
                .collect(),
        },
        range: Some(true),
        full: Some(lsp::SemanticTokensFullOptions::Delta { delta: Some(true) }),
        ..Default::default()
    }
}

pub fn tokens_in_range(
    snapshot: &Snapshot,
    params: lsp::SemanticTokensRangeParams,
) -> Result<Option<lsp::SemanticTokensRangeResult>> {
    let data = encode(snapshot, snapshot.in_view(snapshot.text_range(params.range)));
    Ok(Some(lsp::SemanticTokens { result_id: None, data }.into()))
}

pub fn tokens(
    snapshot: &Snapshot,
    _params: lsp::SemanticTokensParams,
) -> Result<Option<lsp::SemanticTokensResult>> {
    Ok(Some(whole(snapshot).0.into()))
}

pub fn tokens_delta(
    snapshot: &Snapshot,
    params: lsp::SemanticTokensDeltaParams,
) -> Result<Option<lsp::SemanticTokensFullDeltaResult>> {
    let (new, old) = whole(snapshot);
    Ok(Some(match old.filter(|old| old.result_id == Some(params.previous_result_id)) {
        Some(old) => {
            let edits = difference(&old.data, &new.data);
            lsp::SemanticTokensDelta { edits, result_id: new.result_id }.into()
        }
        None => new.into(),
    }))
}

/// The tokens of the window, and those that were sent before them.
fn whole(snapshot: &Snapshot) -> (lsp::SemanticTokens, Option<lsp::SemanticTokens>) {
    let window = snapshot.window();
    let data = encode(snapshot, window);
    let new =
        lsp::SemanticTokens { result_id: Some(format!("{} {window:?}", snapshot.version)), data };
    let old = snapshot.file.tokens.lock().replace(new.clone());
    (new, old)
}

fn encode(snapshot: &Snapshot, range: TextRange) -> Vec<SemanticToken> {
    let legend = Legend::new(snapshot.context.capabilities());
    let mut previous = Position::default();
    let relative = |token: tokens::Token| {
        let token_type = legend.token_type(token.class)?;
        let Position { line, column } = std::mem::replace(&mut previous, token.start);
        Some(SemanticToken {
            delta_line: token.start.line - line,
            delta_start: token.start.column - if token.start.line == line { column } else { 0 },
            length: token.length,
            token_type,
            token_modifiers_bitset: legend.bitset(token.modifiers),
        })
    };
    tokens::in_range(&snapshot.document, range, snapshot.context.encoding())
        .into_iter()
        .filter_map(relative)
        .collect()
}

fn difference(old: &[SemanticToken], new: &[SemanticToken]) -> Vec<lsp::SemanticTokensEdit> {
    let before = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[before..], &new[before..]);
    let after = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let edit = lsp::SemanticTokensEdit {
        start: (before * INTEGERS_PER_TOKEN) as u32,
        delete_count: ((old.len() - after) * INTEGERS_PER_TOKEN) as u32,
        data: Some(new[..new.len() - after].to_vec()),
    };
    if old == new { Vec::new() } else { vec![edit] }
}
