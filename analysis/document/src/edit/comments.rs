//! Finds the comments that belong to code, and keeps those inside code that an edit replaces.

use std::iter::successors;

use itertools::Itertools;
use syntax::{NodeExt, SyntaxKind, SyntaxToken, TextRange, TextSize, generated, lines};

use crate::{Context, Edit, Item, Module};

/// The comment that follows `offset` on its line, with only spaces between.
pub fn trailing_comment(item: &Item, offset: TextSize) -> Option<TextRange> {
    let comment = item.comment_ranges(TextRange::new(offset, TextSize::of(item.text()))).next()?;
    let gap = &item.text()[TextRange::new(offset, comment.start())];
    // LLVM reads a NUL byte as a space.
    gap.trim_start_matches([' ', '\t', '\0']).is_empty().then_some(comment)
}

/// The comment that has a line of its own and is the last thing before the code at `offset`.
pub fn leading_comment(item: &Item, offset: TextSize) -> Option<SyntaxToken> {
    let mut above = successors(item.syntax().token_at(offset), SyntaxToken::prev_token).skip(1);
    let last = above.find(|token| token.kind() != SyntaxKind::Whitespace)?;
    let is_alone = item.own_lines(last.text_range()).is_some();
    (last.kind() == SyntaxKind::Comment && is_alone).then_some(last)
}

/// Splits each edit around the comments in its range, so that their bytes stay as they are.
/// A comment that the edits copy, or that LLVM wrote about the code, goes with that code.
/// Ranges count from the start of the document.
#[expect(clippy::disallowed_methods, reason = "an edit's content is in no tree yet")]
pub fn keep_comments(module: &Module, edits: Vec<Edit>) -> Vec<Edit> {
    let copies =
        edits.iter().flat_map(|edit| syntax::comments(&edit.content).map(|it| &edit.content[it]));
    let mut copied = copies.counts();
    let mut result = Vec::with_capacity(edits.len());
    for edit in &edits {
        let item = module.item_at(edit.range.start());
        let mut stays = |&comment: &TextRange| {
            let text = &item.item().text()[comment];
            let is_copied = copied.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1);
            is_copied.is_none() && !generated::is_generated(text)
        };
        let is_in_item = item.range().contains_range(edit.range) && !edit.range.is_empty();
        let inside = is_in_item.then(|| item.item().comment_ranges(edit.range - item.start));
        let kept = inside.into_iter().flatten().filter(&mut stays).collect_vec();
        if kept.is_empty() {
            result.push(edit.clone());
        } else {
            let pieces = split(&item, edit.range - item.start, &edit.content, &kept);
            result.extend(pieces.into_iter().map(|piece| piece.moved(item.start)));
        }
    }
    result
}

impl Context<'_> {
    /// [`keep_comments`], for edits in the item's own offsets.
    pub fn keep_comments(&self, edits: Vec<Edit>) -> Vec<Edit> {
        let placed = edits.into_iter().map(|edit| edit.moved(self.item.start)).collect();
        let kept = keep_comments(self.module, placed).into_iter();
        kept.map(|edit| Edit { range: edit.range - self.item.start, ..edit }).collect()
    }
}

/// Makes one edit for each stretch of `range` between `comments`. The first one gets `content`.
fn split(item: &Item, range: TextRange, content: &str, comments: &[TextRange]) -> Vec<Edit> {
    let (mut pieces, mut start) = (Vec::new(), range.start());
    let mut content = content.to_owned();
    for &comment in comments {
        let at_margin = item.lines_around(TextRange::empty(start)).start() == start;
        let before = &item.text()[..start.into()];
        if content.ends_with('\n') || content.is_empty() && at_margin {
            content.push_str(indentation(item, comment.start()));
        } else if !content.is_empty() || !before.ends_with([' ', '\t']) {
            content.push(' ');
        }
        pieces.push(Edit::replace(
            TextRange::new(start, comment.start()),
            std::mem::take(&mut content),
        ));
        start = line_end_after(item, comment)
            .filter(|&end| end <= range.end())
            .unwrap_or(comment.end());
    }
    let last = comments[comments.len() - 1];
    let next_line = item.lines_around(TextRange::empty(range.end()));
    if start > last.end() && next_line.start() < range.end() {
        // What follows the range is on a later line than the comment.
        match lines::first(&item.text()[range.end().into()..]).trim() {
            "" => start = last.end(),
            _ => content.push_str(indentation(item, range.end())),
        }
    }
    pieces.push(Edit::replace(TextRange::new(start, range.end()), content));
    pieces.retain(|piece| item.text()[piece.range] != piece.content);
    pieces
}

/// The offset after the end of a comment's line, if nothing else follows it there.
fn line_end_after(item: &Item, comment: TextRange) -> Option<TextSize> {
    let end = item.lines_around(comment).end();
    item.text()[TextRange::new(comment.end(), end)].trim().is_empty().then_some(end)
}

fn indentation(item: &Item, offset: TextSize) -> &str {
    let line = &item.text()[item.lines_around(TextRange::empty(offset))];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
