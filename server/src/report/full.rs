//! `full`: each diagnostic with its source lines.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use analyses::source::SourcePlace;
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::adapter::strip_str;
use document::wording::acts;
use document::{Applicability, Diagnostic, Document, Elsewhere, Encoding, Severity};
use syntax::{TextRange, lines};

use super::inert;
use super::located::{LocatedDiagnostic, location};

/// How many bytes of a line are shown on either side of a range, and of the range itself.
const CONTEXT_BYTES: usize = 200;
/// The most lines to mark. A longer range is marked on its first only.
const MAX_MARKED_LINES: usize = 5;
/// The most lines between two ranges that share an excerpt.
const MAX_EXCERPT_GAP: usize = 500;

pub(crate) fn render(
    path: &Path,
    document: &Document,
    diagnostics: &[Diagnostic],
    coloured: bool,
) -> String {
    render_each(path, document, diagnostics, &[], coloured).concat()
}

/// Gives each of `located` its excerpt. With `in_source`, its place in the source heads that.
pub(crate) fn add_excerpts(
    (path, document): (&Path, &Document),
    diagnostics: &[Diagnostic],
    located: &mut [LocatedDiagnostic],
    in_source: bool,
    coloured: bool,
) {
    let places = Vec::from_iter(located.iter().map(|it| it.source.as_ref().filter(|_| in_source)));
    let excerpts = render_each(path, document, diagnostics, &places, coloured);
    located.iter_mut().zip(excerpts).for_each(|(located, excerpt)| located.excerpt = excerpt);
}

fn render_each(
    path: &Path,
    document: &Document,
    diagnostics: &[Diagnostic],
    places: &[Option<&SourcePlace>],
    coloured: bool,
) -> Vec<String> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let (name, text) = (super::name(path), document.shared_text());
    let text = with_line_feeds(&text);
    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    let mut output = Vec::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let start = location(document, diagnostic.range.start());
        let origin =
            Origin::path(&name).line(start.row as usize).char_column(start.column as usize);
        let source = places.get(index).copied().flatten().map(|place| {
            let origin = Origin::path(super::name(&super::source_lines::path(place)));
            origin
                .line(place.location.line as usize)
                .char_column(place.location.column.max(1) as usize)
        });
        let origins = source.into_iter().chain([origin]).collect();
        let groups = [group(origins, document, &text, diagnostic)].into_iter();
        let rendered = renderer
            .render(&Vec::from_iter(groups.chain(diagnostic.elsewhere.as_deref().map(other_file))));
        let lines = rendered.lines().filter(|line| !is_empty_heading(line));
        let excerpt: String = lines.flat_map(|line| [line, "\n"]).chain(["\n"]).collect();
        output.push(inert::disarm(excerpt.into()).into());
    }
    output
}

/// Turns each lone carriage return into a line feed, the renderer's only line end.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    let lines = lines::with_ends(text);
    lines.flat_map(|line| line.strip_suffix('\r').map_or([line, ""], |line| [line, "\n"])).collect()
}

/// Whether `line` heads an excerpt. Ours name no file, as the renderer would count the column
/// from where a long line was cut.
fn is_empty_heading(line: &str) -> bool {
    line.contains(":::") && strip_str(line).to_string().trim() == ":::"
}

fn group<'a>(
    origins: Vec<Origin<'a>>,
    document: &Document,
    text: &str,
    found: &'a Diagnostic,
) -> Group<'a> {
    let level = match document.options().shown_severity(found) {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let mark = |range, kind, label| Mark::new(document, text, range, kind, label);
    let placed = found.range != TextRange::default();
    let own = placed.then(|| mark(found.range, AnnotationKind::Primary, found.label.as_deref()));
    let related = found.related.iter();
    let related = related.map(|it| mark(it.range, AnnotationKind::Context, Some(&it.message)));
    let mut marks: Vec<Mark> = own.into_iter().chain(related).collect();
    marks.sort_by_key(|mark| mark.shown.start);
    let note = found.label.iter().filter(|_| !placed).map(|label| footer("note", label));
    let repeats_fix =
        |help: &str| found.fix.iter().any(|fix| fix.message.eq_ignore_ascii_case(help));
    let help = found.help.iter().filter(|help| !repeats_fix(help)).map(|help| footer("help", help));
    let fix = found.fix.iter().map(|fix| match fix.applicability {
        Applicability::Safe => footer("fix", &fix.message),
        Applicability::Unsafe => footer("unsafe fix", &fix.message),
    });
    level
        .primary_title(inert::line(&found.message))
        .id(found.rule.name)
        .elements(origins)
        .elements(marks.chunk_by(Mark::shares_excerpt).map(|marks| excerpt(text, marks)))
        .elements(note.chain(help).chain(fix))
}

fn other_file(Elsewhere { path, excerpt, message }: &Elsewhere) -> Group<'_> {
    let (line, column) = (excerpt.start.line as usize + 1, excerpt.start.column as usize + 1);
    let mark = AnnotationKind::Context.span(excerpt.marked.clone());
    Level::NOTE
        .secondary_title(inert::line(message))
        .element(Origin::path(super::name(path)).line(line).char_column(column))
        .element(
            Snippet::source(same_length_inert(&excerpt.line)).line_start(line).annotation(mark),
        )
}

fn footer<'a>(kind: &'static str, text: &'a str) -> annotate_snippets::Message<'a> {
    Level::HELP.with_name(kind).message(inert::lines(text))
}

/// A range to underline.
struct Mark<'a> {
    range: Range<usize>,
    /// The range's lines, or the part of them that is near it.
    shown: Range<usize>,
    line: usize,
    kind: AnnotationKind,
    label: Option<&'a str>,
}

impl<'a> Mark<'a> {
    fn new(
        document: &Document,
        text: &str,
        range: TextRange,
        kind: AnnotationKind,
        label: Option<&'a str>,
    ) -> Self {
        let line = document.position(range.start(), Encoding::Utf8).line as usize;
        let start = usize::from(range.start());
        let mut end =
            text.floor_char_boundary(usize::from(range.end()).min(start + 4 * CONTEXT_BYTES));
        end = start + text[start..end].trim_end_matches(['\r', '\n']).len();
        if text[start..end].lines().count() > MAX_MARKED_LINES {
            end = start + text[start..end].lines().next().map_or(0, str::len);
        }
        let before = &text[text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
        let after = &text[end..text.floor_char_boundary(end + CONTEXT_BYTES)];
        let before = before.rsplit('\n').next().map_or(0, str::len);
        let after = after.lines().next().map_or(0, str::len);
        Self { range: start..end, shown: start - before..end + after, line, kind, label }
    }

    fn shares_excerpt(&self, next: &Self) -> bool {
        next.line - self.line <= MAX_EXCERPT_GAP
    }
}

/// The marks' lines, with blank ones standing in for those between, which the renderer folds away.
/// Handing it the whole file would cost the file's length for every diagnostic.
fn excerpt<'a>(text: &str, marks: &[Mark<'a>]) -> Snippet<'a, Annotation<'a>> {
    let (mut source, mut line) = (String::new(), marks[0].line);
    let mut copied = marks[0].shown.start;
    let mut annotations = Vec::new();
    for mark in marks {
        if mark.shown.start > copied {
            let skipped = &text[copied..mark.shown.start];
            match mark.line - line {
                0 => source.push_str(" ... "),
                // The renderer shows a single line between two marks, so it must be the real one.
                2 if skipped.len() <= 2 * CONTEXT_BYTES => source.push_str(skipped),
                2 => source.push_str("\n...\n"),
                gap => source.extend(std::iter::repeat_n('\n', gap)),
            }
            (copied, line) = (mark.shown.start, mark.line);
        }
        if let Some(fresh) = text.get(copied..mark.shown.end) {
            source.push_str(fresh);
            (copied, line) = (mark.shown.end, line + fresh.matches('\n').count());
        }
        let start = source.len() - (copied - mark.range.start);
        let label = mark.label.map(inert::line);
        annotations.push(mark.kind.span(start..start + mark.range.len()).label(label));
    }
    Snippet::source(same_length_inert(&source))
        .line_start(marks[0].line + 1)
        .annotations(annotations)
}

/// Makes control codes beyond ASCII visible. The renderer does so only for ASCII's.
fn same_length_inert(source: &str) -> String {
    let shown = |character: char| match character.len_utf8() {
        2 if acts(character) => '¿',
        3 if acts(character) => inert::picture(character),
        _ => character,
    };
    source.chars().map(shown).collect()
}
