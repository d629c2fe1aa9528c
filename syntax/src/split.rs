//! Finds where items start, from tokens alone, so that each can be parsed by itself.

use crate::SyntaxKind::*;
use crate::language::{Class, class};
use crate::lexer::{opens, starts_item};
use crate::skim::skim;
use crate::{TextRange, TextSize, Token, lines, tokens};

/// An item's text: its entity, the comments above it, and the rest of its last line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Piece {
    pub range: TextRange,
    /// From its first token to its last, counted from the start of the piece.
    pub code: TextRange,
    /// No string before the piece can reach into it, so splitting may restart here.
    pub is_anchor: bool,
    /// The item is a named type or a `target` line, which other items need in order to be read.
    pub affects_lowering: bool,
    /// The piece holds a `/*` that is not closed.
    pub is_open: bool,
}

/// Splits `text` into pieces that cover it. There is always at least one.
pub fn split(text: &str) -> Vec<Piece> {
    split_tokens(text, skim(text))
}

pub(crate) fn split_tokens(text: &str, mut stream: impl Iterator<Item = Token>) -> Vec<Piece> {
    let start =
        |offset| Piece { range: TextRange::new(offset, TextSize::of(text)), ..Piece::default() };
    let mut pieces = Vec::new();
    let mut piece = start(TextSize::new(0));
    let mut previous: Option<Token> = None;
    let mut depth = 0_u32;
    let mut ahead = [stream.next(), stream.next(), stream.next()];
    let mut first = ahead[0];
    while let Some(token) = ahead[0] {
        if begins(text, &ahead, previous, depth > 0) {
            let boundary = previous.map(|previous| line_end(text, previous, token));
            if let Some(boundary) = boundary {
                let end = boundary.unwrap_or(token.range.start());
                let range = TextRange::new(piece.range.start(), end);
                pieces.push(Piece { range, code: code(range, first, previous), ..piece });
                (piece, first) = (start(end), Some(token));
            }
            piece.is_anchor = boundary != Some(None) && leads_an_item_line(text, token);
            piece.affects_lowering = token.kind == Local || &text[token.range] == "target";
            depth = 0;
        }
        match token.kind {
            LeftBrace => depth += 1,
            RightBrace => depth = depth.saturating_sub(1),
            UnclosedComment => piece.is_open = true,
            _ => {}
        }
        previous = Some(token);
        ahead = [ahead[1], ahead[2], stream.next()];
    }
    pieces.push(Piece { code: code(piece.range, first, previous), ..piece });
    pieces
}

fn code(piece: TextRange, first: Option<Token>, last: Option<Token>) -> TextRange {
    let range = |(first, last): (Token, Token)| first.range.cover(last.range) - piece.start();
    first.zip(last).map(range).unwrap_or_default()
}

fn begins(
    text: &str,
    ahead: &[Option<Token>; 3],
    previous: Option<Token>,
    in_braces: bool,
) -> bool {
    let Some(token) = ahead[0] else { return false };
    let before = usize::from(token.range.start()).checked_sub(1);
    let at_margin = || before.is_none_or(|before| matches!(text.as_bytes()[before], b'\n' | b'\r'));
    let mut rest = ahead[1..].iter();
    if opens(text, token, || *rest.next()?) {
        // An indented `@x = add …` is a typo for `%x`, and must not cut its function in two.
        return token.kind != Global || !in_braces || at_margin();
    }
    !in_braces
        && token.kind == Word
        && (text[token.range].starts_with("uselistorder")
            || at_margin() && begins_unnamed_global(text, token, previous))
}

/// Whether `token` starts a global without a name, as was allowed before LLVM 3.7.
fn begins_unnamed_global(text: &str, token: Token, previous: Option<Token>) -> bool {
    let is_keyword = |word| matches!(word, "global" | "constant");
    let leads = |word| is_keyword(word) || class(word) == Some(Class::Linkage);
    let continues = |previous: Token| match &text[previous.range] {
        ")" => {
            let opening = text[..previous.range.start().into()]
                .trim_end_matches(|c: char| c.is_alphanumeric() || c == '"');
            opening.ends_with("addrspace(") || opening.ends_with("thread_local(")
        }
        "=" | "define" | "declare" | "alias" | "thread_local" | "externally_initialized" => true,
        word => leads(word),
    };
    // A function's header or a summary may also go on with a linkage word on a new line.
    let has_keyword = || {
        let line = rest_of_line(text, token);
        tokens(line).any(|token| is_keyword(&line[token.range]))
    };
    leads(&text[token.range]) && !previous.is_some_and(continues) && has_keyword()
}

/// The start of the line after `previous`, if `token` does not come first.
fn line_end(text: &str, previous: Token, token: Token) -> Option<TextSize> {
    let start = previous.range.end();
    let gap = &text[TextRange::new(start, token.range.start())];
    if gap.starts_with('\n') {
        return Some(start + TextSize::of('\n'));
    }
    tokens(gap).filter(|trivia| trivia.kind == Whitespace).find_map(|space| {
        let newline = lines::ends(gap[space.range].as_bytes()).next()?;
        Some(start + space.range.start() + TextSize::new(newline as u32 + 1))
    })
}

fn leads_an_item_line(text: &str, token: Token) -> bool {
    let before = text[..token.range.start().into()].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(lines::BREAKS)) && starts_item(rest_of_line(text, token))
}

fn rest_of_line(text: &str, token: Token) -> &str {
    lines::first(&text[token.range.start().into()..])
}
