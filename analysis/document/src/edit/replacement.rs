//! Replaces a whole statement or entity, in any item's tree.
//!
//! Where [`super::keep_comments`] leaves a comment after the part that an edit changes, new code for
//! a whole statement has no such part, so the comments inside the old code go above it. Comments
//! are never copied, so their bytes stay as they are.

use std::iter::successors;

use syntax::generated::is_predecessor_list;
use syntax::{NodeExt, SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize, lines};

use crate::Edit;

/// The edits that put `new` in the place of the code in `range`. Its author's comments end up above
/// `new`, each on a line that starts with `indent`.
pub fn replace_code(root: &SyntaxNode, range: TextRange, new: &str, indent: &str) -> Vec<Edit> {
    let (mut edits, mut start, mut lead) = (Vec::new(), range.start(), String::new());
    for comment in authored_comments(root, range) {
        edits.push(Edit::replace(TextRange::new(start, comment.start()), lead));
        (start, lead) = (comment.end(), format!("\n{indent}"));
    }
    let is_line_done = new.is_empty() && ends_line(root, range.end());
    let last = if is_line_done { String::new() } else { lead + new };
    edits.push(Edit::replace(TextRange::new(start, range.end()), last));
    edits
}

/// The comments in `range`, but for the lists of predecessors that LLVM printed.
pub fn authored_comments(root: &SyntaxNode, range: TextRange) -> impl Iterator<Item = TextRange> {
    let comments = root.tokens_in(range).filter(|token| token.kind() == SyntaxKind::Comment);
    comments.filter(|comment| !is_predecessor_list(comment.text())).map(|it| it.text_range())
}

/// The range of all comments that follow `offset` on its line, up to the next code.
pub fn trailing_comments(root: &SyntaxNode, offset: TextSize) -> Option<TextRange> {
    let rest = successors(root.token_at(offset), SyntaxToken::next_token);
    let on_line = rest.take_while(|token| token.kind().is_trivia() && !is_line_break(token));
    let comments = on_line.filter(|token| token.kind() == SyntaxKind::Comment);
    comments.map(|comment| comment.text_range()).reduce(TextRange::cover)
}

/// Whether only spaces stand between the token that ends at `offset` and the next line.
pub fn ends_line(root: &SyntaxNode, offset: TextSize) -> bool {
    root.token_at(offset).is_some_and(|token| is_line_break(&token))
}

fn is_line_break(token: &SyntaxToken) -> bool {
    token.kind() == SyntaxKind::Whitespace && token.text().contains(lines::BREAKS)
}
