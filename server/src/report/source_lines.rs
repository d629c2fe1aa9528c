//! Moves diagnostics from the IR to the lines of the source that it was compiled from.

use std::path::PathBuf;

use analyses::source::SourcePlace;
use itertools::Itertools;

use super::FileReport;
use super::located::{Location, Related, Span};
use crate::files;

pub(crate) const NO_DEBUG_INFO: &str = "note: with debug info, irlens names source lines and \
    variables; compile with `clang -g` or `rustc -g`";

/// The path of a place's file: from the current folder if it is in there, and else as it is written.
pub(crate) fn path(place: &SourcePlace) -> PathBuf {
    let (file, here) = (&place.location.file, files::absolute(".".as_ref()));
    files::absolute(&file.path())
        .strip_prefix(here)
        .map_or_else(|_| (&file.name).into(), PathBuf::from)
}

/// The report on the IR, which keeps what has no place in the source, and one for each source file.
/// A moved diagnostic points back to the IR, and loses its fix, which is for that.
pub(crate) fn split(mut report: FileReport) -> Vec<FileReport> {
    let moved = report.diagnostics.extract_if(.., |it| it.source.is_some()).collect_vec();
    let moved = moved.into_iter().filter_map(|mut diagnostic| {
        let place = diagnostic.source.as_ref()?;
        let start = Location { row: place.location.line, column: place.location.column.max(1) };
        let (path, end) =
            (path(place), Location { column: start.column.saturating_add(1), ..start });
        let span = std::mem::replace(&mut diagnostic.span, Span { start, end });
        let message = diagnostic.label.take().unwrap_or_else(|| "in the IR".into());
        diagnostic.related.insert(0, Related { message, filename: None, span });
        for related in &mut diagnostic.related {
            related.filename.get_or_insert_with(|| report.path.clone());
        }
        (diagnostic.fix, diagnostic.identity.module) = (None, Some(report.path.clone()));
        Some((path, diagnostic))
    });
    let sources = moved.into_group_map().into_iter().sorted_by(|left, right| left.0.cmp(&right.0));
    let sources = sources.map(|(path, mut diagnostics)| {
        diagnostics.sort_by_key(|it| (it.span.start.row, it.span.start.column));
        FileReport { path, diagnostics, ..FileReport::default() }
    });
    std::iter::once(report).chain(sources).collect()
}
