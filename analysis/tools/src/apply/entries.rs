//! Edits to whole top-level entities, and to the comments around them.

use std::iter::successors;

use document::Edit;
use document::edit::replacement::{authored_comments, replace_code, trailing_comments};
use document::listing::{Entry, Listing};
use syntax::generated::is_attribute_list;
use syntax::{NodeExt, SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize, lines};

/// The edits that put `new` in the place of an entity.
pub(super) fn replace(file: &Listing, entry: &Entry, new: &str) -> Vec<Edit> {
    let edits = replace_code(&tree(file, entry), entry.range - entry.piece.start(), new, "");
    edits.into_iter().map(|edit| edit.moved(entry.piece.start())).collect()
}

/// The edits that remove an entity, with its line if no author's comment is on it.
pub(super) fn remove(file: &Listing, entry: &Entry) -> Vec<Edit> {
    let start = attributes_comment(file, entry).unwrap_or(entry.range).start();
    let (root, range) = (tree(file, entry), entry.range - entry.piece.start());
    let trailing = trailing_comments(&root, range.end());
    if trailing.is_some() || authored_comments(&root, range).next().is_some() {
        let code = range.cover_offset(trailing.map_or(range.end(), TextRange::start));
        let edits = replace_code(&root, code, "", "").into_iter();
        let attributes = Edit::delete(TextRange::new(start, entry.range.start()));
        return [attributes]
            .into_iter()
            .chain(edits.map(|it| it.moved(entry.piece.start())))
            .collect();
    }
    let has_no_comment_above =
        file.text[TextRange::new(entry.piece.start(), start)].trim().is_empty();
    let takes_gap = entry.kind == SyntaxKind::Function && has_no_comment_above;
    let start = if takes_gap { entry.piece.start() } else { start };
    // The last piece also holds the comments that end the file.
    let rest = TextRange::new(entry.range.end(), entry.piece.end());
    let end = if file.text[rest].trim().is_empty() { rest.end() } else { rest.start() };
    vec![Edit::delete(TextRange::new(start, end))]
}

/// The line, with its end, in which the printer repeats a function's attributes.
pub(super) fn attributes_comment(listing: &Listing, entry: &Entry) -> Option<TextRange> {
    let comment =
        comments_above(listing, entry).next().filter(|it| is_attribute_list(it.text()))?;
    Some(TextRange::new(entry.piece.start() + comment.text_range().start(), entry.range.start()))
}

/// Where an entity starts, with the comments that stand directly above it.
pub(super) fn start_with_comments(listing: &Listing, entry: &Entry) -> TextSize {
    let top = comments_above(listing, entry).last();
    top.map_or(entry.range.start(), |comment| entry.piece.start() + comment.text_range().start())
}

/// The comments at the margin that stand directly above an entity, the nearest first. Their ranges
/// count from the start of its piece.
fn comments_above(listing: &Listing, entry: &Entry) -> impl Iterator<Item = SyntaxToken> {
    let above = |token: &SyntaxToken| {
        let gap = token.prev_token().filter(|gap| matches!(gap.text(), "\n" | "\r\n" | "\r"))?;
        let comment = gap.prev_token().filter(|comment| comment.text().starts_with(';'))?;
        let is_at_margin = comment.prev_token().is_none_or(|it| it.text().ends_with(lines::BREAKS));
        is_at_margin.then_some(comment)
    };
    let head = syntax::parse_head(&listing.text[entry.piece]).syntax();
    successors(head.token_at(entry.range.start() - entry.piece.start()), above).skip(1)
}

/// The tree of an entity's piece.
fn tree(listing: &Listing, entry: &Entry) -> SyntaxNode {
    syntax::parse(&listing.text[entry.piece]).syntax()
}
