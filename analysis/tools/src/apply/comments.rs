//! Comments in code that is replaced. They are never copied, so their bytes stay as they are.

use document::Edit;
use syntax::generated::is_predecessor_list;
use syntax::{SyntaxKind, TextRange, TextSize, lines};

/// The edits that put `new` in the place of the code in `range`. Its author's comments end up above
/// `new`, each on a line that starts with `indent`.
pub(super) fn replace_code(text: &str, range: TextRange, new: &str, indent: &str) -> Vec<Edit> {
    let (mut edits, mut start, mut lead) = (Vec::new(), range.start(), String::new());
    for comment in authored(text, range) {
        edits.push(Edit::replace(TextRange::new(start, comment.start()), lead));
        (start, lead) = (comment.end(), format!("\n{indent}"));
    }
    let is_line_done = new.is_empty() && ends_line(text, range.end());
    let last = if is_line_done { String::new() } else { lead + new };
    edits.push(Edit::replace(TextRange::new(start, range.end()), last));
    edits
}

/// The comments in `range`, but for the lists of predecessors that LLVM printed.
pub(super) fn authored(text: &str, range: TextRange) -> impl Iterator<Item = TextRange> {
    syntax::comments(&text[range])
        .map(move |comment| comment + range.start())
        .filter(|&comment| !is_predecessor_list(&text[comment]))
}

/// The comments that follow `offset` on its line, up to the next code.
pub(super) fn trailing(text: &str, offset: TextSize) -> Option<TextRange> {
    let rest = &text[offset.into()..];
    let on_line = syntax::tokens(rest).take_while(|token| match token.kind {
        SyntaxKind::Comment => true,
        kind => kind.is_trivia() && !rest[token.range].contains(lines::BREAKS),
    });
    let comments = on_line.filter(|token| token.kind == SyntaxKind::Comment);
    comments.map(|comment| comment.range + offset).reduce(TextRange::cover)
}

/// Whether only spaces follow `offset` on its line.
pub(super) fn ends_line(text: &str, offset: TextSize) -> bool {
    let rest = text[offset.into()..].trim_start_matches([' ', '\t']);
    rest.is_empty() || rest.starts_with(lines::BREAKS)
}
