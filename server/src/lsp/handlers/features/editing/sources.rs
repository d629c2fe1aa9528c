//! The source files that debug info names. They are read only for a hover or a jump, and only in
//! the workspace or under the user's `sourceRoots`.

use std::io::Read;
use std::path::{Path, PathBuf};

use analyses::source::SourcePlace;
use ide::debug_info::{SourceFile, SourceLocation, attached};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use syntax::{TextRange, lines};
use tools::Scope;
use tower_lsp_server::ls_types as lsp;

use crate::lsp::state::Snapshot;

/// How far into a file a line is looked for.
const MAX_BYTES_READ: u64 = 16 << 20;
const MAX_LINE_LENGTH: usize = 200;
/// The most instructions of a view that are linked to their source.
const MAX_ORIGINS: usize = 20_000;

/// Where a source file was compiled, or else where it has moved: beside the IR, in the workspace or
/// under a root.
fn find(snapshot: &Snapshot, file: &SourceFile) -> Option<PathBuf> {
    let readable = snapshot.context.readable_folders();
    let beside = snapshot.path().and_then(|path| Some(path.parent()?.to_owned()));
    let folders: Vec<&PathBuf> = beside.iter().chain(&readable).collect();
    let compiled = Path::new(&file.directory).join(&file.name);
    let names = [&compiled, Path::new(&file.name), Path::new(file.base_name())];
    let moved = names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let readable: Vec<_> =
        readable.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let is_readable = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|path| readable.iter().any(|folder| path.starts_with(folder)))
    };
    // A device or a pipe may never end, and the files of the kernel's own folders claim to be
    // empty.
    let is_source =
        |path: &PathBuf| path.metadata().is_ok_and(|data| data.is_file() && data.len() > 0);
    std::iter::once(compiled.clone())
        .chain(moved)
        .filter(|path| path.is_absolute())
        .map(|path| crate::files::absolute(&path))
        .find(|path| is_readable(path) && is_source(path))
}

pub fn is_available(snapshot: &Snapshot, file: &SourceFile) -> bool {
    file.text.is_some() || find(snapshot, file).is_some()
}

fn whole_line(snapshot: &Snapshot, place: &SourceLocation) -> Option<String> {
    let index = place.line.checked_sub(1)? as usize;
    if let Some(text) = &place.file.text {
        return lines::split(text).nth(index).map(String::from);
    }
    let file = std::fs::File::open(find(snapshot, &place.file)?).ok()?;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES_READ).read_to_end(&mut bytes).ok()?;
    lines::split(&String::from_utf8_lossy(&bytes)).nth(index).map(String::from)
}

pub fn line(snapshot: &Snapshot, place: &SourceLocation) -> Option<String> {
    let line: String = whole_line(snapshot, place)?.trim().chars().take(MAX_LINE_LENGTH).collect();
    (!line.is_empty()).then_some(line)
}

pub fn location(snapshot: &Snapshot, place: &SourceLocation) -> Option<lsp::Location> {
    let uri = lsp::Uri::from_file_path(find(snapshot, &place.file)?)?;
    // Compilers count bytes.
    let bytes = place.column.saturating_sub(1);
    let before = whole_line(snapshot, place)
        .and_then(|line| Some(snapshot.context.encoding().length(line.get(..bytes as usize)?)));
    let position = lsp::Position::new(place.line.checked_sub(1)?, before.unwrap_or(bytes));
    Some(lsp::Location::new(uri, lsp::Range::new(position, position)))
}

/// The source files behind a function or a module, and `[IR line, file's index, source line]` for
/// each instruction that has a place in one of them. Lines count from 0.
pub fn origins(snapshot: &Snapshot, scope: &Scope) -> Value {
    let document = &snapshot.document;
    let range = match *scope {
        Scope::Module(offset) => document.module_at(offset).map(|module| module.range()),
        _ => tools::find_function(document, scope)
            .ok()
            .map(|it| it.item.entity_range + it.item.start),
    };
    let items = ide::items_in(document, range.unwrap_or_default());
    let items = items.filter(|(_, item)| {
        range.is_some_and(|it| it.contains(item.start + item.entity_range.start()))
    });
    let located = items.flat_map(|(module, item)| {
        let function = item.item().function().filter(|function| function.body.is_some());
        let header = function.map(|it| (it.header_range, &it.symbol.attachments[..]));
        let code = item.item().body().into_iter().flat_map(|body| body.instructions.iter());
        let all = header.into_iter().chain(code.map(|it| (it.range, &it.attachments[..])));
        all.filter_map(move |(range, attachments): (TextRange, _)| {
            Some((module, range.start() + item.start, attached(attachments)?))
        })
    });
    let (mut files, mut indices, mut lines) = (Vec::new(), FxHashMap::default(), Vec::new());
    for (module, offset, key) in located.take(MAX_ORIGINS) {
        let Some(SourcePlace { location, .. }) = SourcePlace::of_node(module, key) else {
            continue;
        };
        let index = *indices.entry(location.file.path()).or_insert_with(|| {
            files.push(lsp::Uri::from_file_path(find(snapshot, &location.file)?)?);
            Some(files.len() - 1)
        });
        lines
            .extend(index.map(|index| json!([document.line_of(offset), index, location.line - 1])));
    }
    if files.is_empty() { Value::Null } else { json!({"files": files, "lines": lines}) }
}

/// The language tag for a fenced block of `file`.
pub fn language(file: &SourceFile) -> &'static str {
    match file.base_name().rsplit_once('.').map_or("", |(_, extension)| extension) {
        "c" => "c",
        "cc" | "cpp" | "cxx" | "h" | "hpp" | "tcc" | "cu" | "cl" => "cpp",
        "rs" => "rust",
        "swift" => "swift",
        "go" => "go",
        "zig" => "zig",
        "jl" => "julia",
        _ => "text",
    }
}
