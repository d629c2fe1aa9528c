//! The definitions in every `.ll` file of the workspace, read when they are first asked for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use ide::fuzzy::Query;
use ide::index;
use ide::index::Definition;
use ir::Key;
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp_server::ls_types as lsp;

use super::structure::symbol_kind;
use crate::config::Configs;
use crate::files;
use crate::files::{FileKinds, Finder, Stamp};
use crate::lsp::state::RequestContext;

const MAX_RESULTS: usize = 256;

/// How many definitions are remembered between searches. Files past that are read each time.
const MAX_CACHED_DEFINITIONS: usize = 1 << 18;

type Definitions = Arc<[Definition]>;

static FILES: LazyLock<Mutex<FxHashMap<PathBuf, (Stamp, Definitions)>>> =
    LazyLock::new(Mutex::default);

pub fn workspace_symbols(
    context: &RequestContext,
    params: lsp::WorkspaceSymbolParams,
) -> Result<Option<lsp::WorkspaceSymbolResponse>> {
    let (files, query) = (all(context), Query::new(&params.query));
    let definitions = files
        .iter()
        .flat_map(|(uri, definitions)| definitions.iter().map(move |definition| (uri, definition)));
    let scored = definitions
        .filter_map(|(uri, definition)| Some((definition.rank(&query)?, uri, definition)));
    let kinds =
        context.capabilities().workspace.symbol.as_ref().and_then(|it| it.symbol_kind.as_ref());
    let symbol = |(_, uri, definition): (_, &lsp::Uri, &Definition)| lsp::WorkspaceSymbol {
        name: definition.demangled.as_deref().unwrap_or(&definition.name).into(),
        kind: symbol_kind(definition.kind, kinds),
        tags: None,
        container_name: None,
        location: lsp::OneOf::Left(location(context, uri, definition)),
        data: None,
    };
    let best = scored.k_smallest_by_key(MAX_RESULTS, |&(rank, ..)| rank);
    Ok(Some(lsp::WorkspaceSymbolResponse::Nested(best.map(symbol).collect())))
}

/// The definitions that a declaration could be linked to.
pub fn definitions(context: &RequestContext, key: Key) -> Vec<lsp::Location> {
    let found = all(context).into_iter().filter_map(|(uri, definitions)| {
        let definition = definitions
            .iter()
            .find(|definition| definition.key == key && definition.is_exported)?;
        Some(location(context, &uri, definition))
    });
    found.take(MAX_RESULTS).collect()
}

fn location(context: &RequestContext, uri: &lsp::Uri, definition: &Definition) -> lsp::Location {
    let start = lsp::Position::new(definition.start.line, definition.start.column);
    let end = lsp::Position::new(
        start.line,
        start.character + context.encoding().length(&definition.name),
    );
    lsp::Location::new(uri.clone(), lsp::Range::new(start, end))
}

/// The definitions of each file. An open document counts in place of its file.
fn all(context: &RequestContext) -> Vec<(lsp::Uri, Definitions)> {
    let snapshots = context.snapshots();
    let open: FxHashSet<PathBuf> =
        snapshots.iter().filter_map(|snapshot| snapshot.path()).collect();
    let edited = snapshots.iter().map(|snapshot| {
        (snapshot.uri.clone(), index::of_document(&snapshot.document, context.encoding()).into())
    });
    let saved = saved(context, &open).into_iter();
    edited
        .chain(
            saved.filter_map(|(path, definitions)| {
                Some((lsp::Uri::from_file_path(path)?, definitions))
            }),
        )
        .collect()
}

/// The definitions of the files that `irlens check` would find, but for the `open` ones.
fn saved(context: &RequestContext, open: &FxHashSet<PathBuf>) -> Vec<(PathBuf, Definitions)> {
    let configs = Configs::nearest();
    let finder = Finder {
        kinds: FileKinds::Text,
        is_excluded: Arc::new(move |path, is_folder| configs.excludes(path, is_folder)),
        exclude: &[],
        force_exclude: false,
        stdin_name: None,
    };
    let found = finder.find(&context.workspace_folders()).unwrap_or_default();
    let paths =
        found.files.into_par_iter().map(|found| found.path).filter(|path| !open.contains(path));
    let files: Vec<_> = paths.filter_map(|path| Some((read(context, &path)?, path))).collect();
    let mut room = MAX_CACHED_DEFINITIONS;
    let fits = |((_, definitions), _): &&((Stamp, Definitions), PathBuf)| {
        room.checked_sub(definitions.len() + 1).map(|left| room = left).is_some()
    };
    *FILES.lock() =
        files.iter().filter(fits).map(|(entry, path)| (path.clone(), entry.clone())).collect();
    files.into_iter().map(|((_, definitions), path)| (path, definitions)).collect()
}

/// A file's definitions. A cancelled request takes only cached ones, so that they stay cached.
fn read(context: &RequestContext, path: &Path) -> Option<(Stamp, Definitions)> {
    let stamp = files::stamp(path)?;
    let known = FILES.lock().get(path).filter(|(known, _)| *known == stamp).cloned();
    known.or_else(|| {
        let bytes = (!context.is_cancelled()).then(|| files::read(path).ok())??;
        Some((stamp, index::definitions(&document::decode(&bytes), context.encoding()).into()))
    })
}
