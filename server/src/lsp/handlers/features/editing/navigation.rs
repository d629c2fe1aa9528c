//! Definitions, references and highlights.

use anyhow::Result;
use document::names::Occurrence;
use document::{Context, names};
use ide::{check_variables, debug_info, types};
use syntax::TextSize;
use tower_lsp_server::ls_types::{
    DocumentHighlightKind, {self as lsp},
};

use super::{program, sources, workspace};
use crate::lsp::convert::capabilities::has;
use crate::lsp::state::Snapshot;

/// How many highlights are sent, from around the cursor. A metadata node can have 50,000 uses.
const MAX_HIGHLIGHTS: usize = 500;

type Locations = Result<Option<lsp::GotoDefinitionResponse>>;

pub fn name_at(snapshot: &Snapshot, position: lsp::Position) -> Option<(Context<'_>, Occurrence)> {
    let offset = snapshot.offset(position);
    let context = snapshot.document.context_at(offset)?;
    let name = names::at(&context, offset)?;
    Some((context, name))
}

/// Locations, or links, which also tell the editor how far the name reaches. It cannot guess that
/// for one such as `%"a b"`.
fn respond(
    snapshot: &Snapshot,
    position: lsp::Position,
    takes_links: bool,
    locations: Vec<lsp::Location>,
) -> Locations {
    if locations.is_empty() || !takes_links {
        return Ok((!locations.is_empty()).then(|| locations.into()));
    }
    let origin = name_at(snapshot, position).map(|(_, name)| snapshot.range(name.range));
    let link = |lsp::Location { uri, range }| lsp::LocationLink {
        origin_selection_range: origin,
        target_uri: uri,
        target_range: range,
        target_selection_range: range,
    };
    Ok(Some(lsp::GotoDefinitionResponse::Link(locations.into_iter().map(link).collect())))
}

pub fn definition(snapshot: &Snapshot, params: lsp::GotoDefinitionParams) -> Locations {
    let position = params.text_document_position_params.position;
    let takes_links = has!(snapshot.context.capabilities().text_document, definition.link_support);
    respond(snapshot, position, takes_links, definitions(snapshot, position))
}

/// The definitions of a name. A declaration's own name leads on to other files, and that of
/// a debug node to the source.
fn definitions(snapshot: &Snapshot, position: lsp::Position) -> Vec<lsp::Location> {
    if let Some(variable) = check_variables::at(&snapshot.document, snapshot.offset(position)) {
        return variable.definitions.into_iter().map(|range| snapshot.location(range)).collect();
    }
    let Some((context, name)) = name_at(snapshot, position) else {
        return Vec::from_iter(source(snapshot, snapshot.offset(position)));
    };
    let own = name.referent.definition(context.module);
    let is_declared =
        name.referent.item(context.module).is_some_and(|it| names::is_declaration(&it));
    if is_declared && let Some(linked) = program::definition(snapshot, name.referent.key()) {
        return vec![linked];
    }
    if name.is_definition
        && context.item.key() == Some(name.referent.key())
        && names::is_declaration(&context.item)
    {
        let elsewhere = workspace::definitions(&snapshot.context, name.referent.key());
        if !elsewhere.is_empty() {
            return elsewhere;
        }
    }
    let onward = name.is_definition.then(|| source(snapshot, name.range.start())).flatten();
    Vec::from_iter(onward.or_else(|| Some(snapshot.location(own?))))
}

fn source(snapshot: &Snapshot, offset: TextSize) -> Option<lsp::Location> {
    let context = snapshot.document.context_at(offset)?;
    let (_, node) = debug_info::at(&context, offset)?;
    sources::location(snapshot, &node.location(context.module)?)
}

/// Goes to the declaration, which is always in the same file.
pub fn declaration(snapshot: &Snapshot, params: lsp::request::GotoDeclarationParams) -> Locations {
    let position = params.text_document_position_params.position;
    let found = name_at(snapshot, position);
    let range = found.and_then(|(context, name)| name.referent.definition(context.module));
    let takes_links = has!(snapshot.context.capabilities().text_document, declaration.link_support);
    respond(
        snapshot,
        position,
        takes_links,
        Vec::from_iter(range.map(|range| snapshot.location(range))),
    )
}

pub fn type_definition(
    snapshot: &Snapshot,
    params: lsp::request::GotoTypeDefinitionParams,
) -> Locations {
    let position = params.text_document_position_params.position;
    let found = name_at(snapshot, position);
    let ranges = found.map(|(context, name)| types::definitions(context.module, name.referent));
    let locations = ranges.into_iter().flatten().map(|range| snapshot.location(range));
    let takes_links =
        has!(snapshot.context.capabilities().text_document, type_definition.link_support);
    respond(snapshot, position, takes_links, locations.collect())
}

pub fn references(
    snapshot: &Snapshot,
    params: lsp::ReferenceParams,
) -> Result<Option<Vec<lsp::Location>>> {
    let position = params.text_document_position.position;
    if let Some(variable) = check_variables::at(&snapshot.document, snapshot.offset(position)) {
        let definitions =
            variable.definitions.iter().filter(|_| params.context.include_declaration);
        return Ok(Some(
            definitions.chain(&variable.uses).map(|&it| snapshot.location(it)).collect(),
        ));
    }
    Ok(name_at(snapshot, position).map(|(context, name)| {
        let all = names::occurrences(context.module, name.referent).into_iter();
        let wanted = all.filter(|name| params.context.include_declaration || !name.is_definition);
        let shared = program::shared_key(context.module, name.referent);
        let elsewhere = shared
            .map(|key| program::references(snapshot, key, params.context.include_declaration));
        wanted
            .map(|name| snapshot.location(name.range))
            .chain(elsewhere.into_iter().flatten())
            .collect()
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
        all[here.saturating_sub(MAX_HIGHLIGHTS / 2)..]
            .iter()
            .take(MAX_HIGHLIGHTS)
            .map(highlight)
            .collect()
    }))
}
