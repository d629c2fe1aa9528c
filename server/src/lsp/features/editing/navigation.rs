//! Definitions, references and highlights.

use analysis::editor::{check_variables, debug_info, types};
use analysis::names::{self, Occurrence};
use analysis::{Context, TextSize};
use anyhow::Result;
use tower_lsp_server::ls_types::{self as lsp, DocumentHighlightKind};

use super::{sources, workspace};
use crate::lsp::snapshot::Snapshot;

/// How many highlights are sent, from around the cursor. A metadata node can have 50,000 uses.
const HIGHLIGHTS: usize = 500;

type Locations = Result<Option<lsp::GotoDefinitionResponse>>;

pub fn name_at(snapshot: &Snapshot, position: lsp::Position) -> Option<(Context<'_>, Occurrence)> {
    let offset = snapshot.offset(position);
    let context = snapshot.document.context_at(offset)?;
    let name = names::at(&context, &context.item.parse(), offset)?;
    Some((context, name))
}

fn answer(locations: impl IntoIterator<Item = lsp::Location>) -> Locations {
    let locations: Vec<_> = locations.into_iter().collect();
    Ok((!locations.is_empty()).then(|| locations.into()))
}

/// From a declaration's own name, it goes on to the definitions in other files, and from that of
/// a debug node to the source.
pub fn definition(snapshot: &Snapshot, params: lsp::GotoDefinitionParams) -> Locations {
    let position = params.text_document_position_params.position;
    if let Some(ranges) =
        check_variables::definitions(&snapshot.document, snapshot.offset(position))
    {
        return answer(ranges.into_iter().map(|range| snapshot.location(range)));
    }
    let Some((context, name)) = name_at(snapshot, position) else {
        return answer(source(snapshot, snapshot.offset(position)));
    };
    let own = name.referent.definition(context.module);
    if name.is_definition
        && context.item.key() == Some(name.referent.key())
        && names::is_declaration(&context.item)
    {
        let elsewhere = workspace::definitions(&snapshot.context, name.referent.key());
        if !elsewhere.is_empty() {
            return answer(elsewhere);
        }
    }
    let onward = name.is_definition.then(|| source(snapshot, name.range.start())).flatten();
    answer(onward.or_else(|| Some(snapshot.location(own?))))
}

fn source(snapshot: &Snapshot, offset: TextSize) -> Option<lsp::Location> {
    let context = snapshot.document.context_at(offset)?;
    let (_, record) = debug_info::at(&context, &context.item.parse(), offset)?;
    sources::location(snapshot, &record.place(context.module)?)
}

/// It never leaves the file.
pub fn declaration(snapshot: &Snapshot, params: lsp::request::GotoDeclarationParams) -> Locations {
    let found = name_at(snapshot, params.text_document_position_params.position);
    let range = found.and_then(|(context, name)| name.referent.definition(context.module));
    answer(range.map(|range| snapshot.location(range)))
}

pub fn type_definition(
    snapshot: &Snapshot,
    params: lsp::request::GotoTypeDefinitionParams,
) -> Locations {
    let found = name_at(snapshot, params.text_document_position_params.position);
    let ranges = found.map(|(context, name)| types::definitions(context.module, name.referent));
    answer(ranges.into_iter().flatten().map(|range| snapshot.location(range)))
}

pub fn references(
    snapshot: &Snapshot,
    params: lsp::ReferenceParams,
) -> Result<Option<Vec<lsp::Location>>> {
    Ok(name_at(snapshot, params.text_document_position.position).map(|(context, name)| {
        let all = names::occurrences(context.module, name.referent).into_iter();
        let wanted = all.filter(|name| params.context.include_declaration || !name.is_definition);
        wanted.map(|name| snapshot.location(name.range)).collect()
    }))
}

pub fn highlights(
    snapshot: &Snapshot,
    params: lsp::DocumentHighlightParams,
) -> Result<Option<Vec<lsp::DocumentHighlight>>> {
    let highlight = |name: &Occurrence| lsp::DocumentHighlight {
        range: snapshot.range(name.range),
        kind: Some(if name.is_definition {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    };
    Ok(name_at(snapshot, params.text_document_position_params.position).map(|(context, name)| {
        let mut all = names::occurrences_near(context.module, name);
        all.retain(|other| !other.range.is_empty());
        let here = all.partition_point(|other| other.range.start() < name.range.start());
        all[here.saturating_sub(HIGHLIGHTS / 2)..].iter().take(HIGHLIGHTS).map(highlight).collect()
    }))
}
