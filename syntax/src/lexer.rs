//! Text to tokens. It knows how items start, since an unclosed string stops there.

use logos::Logos;
use memchr::{memchr3, memmem};

use crate::{SyntaxKind, TextRange, TextSize, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: SyntaxKind,
    pub range: TextRange,
}

/// The tokens of `text`, which hold each of its bytes exactly once.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(move || lexer.next())
}

pub(crate) struct Lexer<'a>(logos::Lexer<'a, Lexeme>);

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(Lexeme::lexer(text))
    }

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let kind = self.0.next()?.map_or(SyntaxKind::Stray, |Lexeme::Of(kind)| kind);
        let span = self.0.span();
        let range =
            TextRange::new(TextSize::new(span.start as u32), TextSize::new(span.end as u32));
        Some(Token { kind, range })
    }

    /// The next token, but for one space before it, which costs less to skip than to lex.
    #[inline]
    pub fn next_after_space(&mut self) -> Option<Token> {
        if self.0.source().as_bytes().get(self.0.span().end) == Some(&b' ') {
            self.skip(1);
        }
        self.next()
    }

    #[inline]
    pub fn next_significant(&mut self) -> Option<Token> {
        std::iter::from_fn(|| self.next_after_space()).find(|token| !token.kind.is_trivia())
    }

    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        self.0.bump(bytes);
    }
}

/// The range of each comment in `text`.
pub fn comments(text: &str) -> impl Iterator<Item = TextRange> {
    tokens(text).filter(|token| token.kind == SyntaxKind::Comment).map(|token| token.range)
}

#[derive(Default)]
struct LexerState {
    /// A search for `*/` has failed, so later ones would too.
    comments_never_close: bool,
}

#[derive(Logos)]
#[logos(extras = LexerState)]
#[logos(subpattern name = r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
enum Lexeme {
    // LLVM reads a NUL byte as a space.
    #[regex(r"[ \t\r\n\x00]+", |_| SyntaxKind::Whitespace)]
    #[regex(r"[\u{a0}\u{2000}-\u{200d}\u{202f}\u{2060}\u{3000}\u{feff}]+", |_| SyntaxKind::OddSpace)]
    #[regex(r"(\x1b\[[0-9;]*[mK])+", |_| SyntaxKind::OddSpace)]
    #[token(";", line_comment)]
    #[token("/*", block_comment)]
    #[token("=", |_| SyntaxKind::Equals)]
    #[token(",", |_| SyntaxKind::Comma)]
    #[token(":", |_| SyntaxKind::Colon)]
    #[token("*", |_| SyntaxKind::Star)]
    #[token("|", |_| SyntaxKind::Pipe)]
    #[token("!", |_| SyntaxKind::Bang)]
    #[token("...", |_| SyntaxKind::Ellipsis)]
    #[token("(", |_| SyntaxKind::LeftParen)]
    #[token(")", |_| SyntaxKind::RightParen)]
    #[token("[", |_| SyntaxKind::LeftBracket)]
    #[token("]", |_| SyntaxKind::RightBracket)]
    #[token("{", |_| SyntaxKind::LeftBrace)]
    #[token("}", |_| SyntaxKind::RightBrace)]
    #[token("<", |_| SyntaxKind::LeftAngle)]
    #[token(">", |_| SyntaxKind::RightAngle)]
    #[regex(r"%((?&name)|[0-9]+)", |_| SyntaxKind::Local)]
    #[regex(r"@((?&name)|[0-9]+)", |_| SyntaxKind::Global)]
    #[regex(r"\$(?&name)", |_| SyntaxKind::ComdatName)]
    #[token("%\"", |lexer| quoted(lexer, SyntaxKind::Local))]
    #[token("@\"", |lexer| quoted(lexer, SyntaxKind::Global))]
    #[token("$\"", |lexer| quoted(lexer, SyntaxKind::ComdatName))]
    #[token("\"", string_or_label)]
    #[regex(r#"[“”][^“”"\r\n]*[“”"]"#, |_| SyntaxKind::CurlyQuoted)]
    #[regex(r"#[0-9]+", |_| SyntaxKind::GroupId)]
    #[regex(r"#dbg_[a-z_]*", |_| SyntaxKind::RecordName)]
    #[regex(r"\^[0-9]+", |_| SyntaxKind::SummaryId)]
    #[regex(r"![ \t]*[0-9]+", |_| SyntaxKind::MetadataId)]
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*", |_| SyntaxKind::MetadataName)]
    #[regex(r"[-a-zA-Z$._0-9]+:", |_| SyntaxKind::Label)]
    #[regex(r"-?[0-9]+|[us]0x[0-9a-fA-F]+", |_| SyntaxKind::Integer, priority = 10)]
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[HKLMR]?[0-9a-fA-F]+", |_| SyntaxKind::Float)]
    #[regex(r"f0x[0-9a-fA-F]+", |_| SyntaxKind::Float, priority = 10)]
    #[regex(r"[-+]?0x[0-9a-fA-F]+\.[0-9a-fA-F]*[pP][-+]?[0-9]+", |_| SyntaxKind::Float)]
    #[regex(r"[-+](inf|qnan|s?nan\(0x[0-9a-fA-F]+\))", |_| SyntaxKind::Float)]
    // An integer type ends with its digits, whatever follows.
    #[regex(r"i[0-9]+|i|(i[a-zA-Z_]|[a-hj-zA-Z_])[a-zA-Z_0-9]*", |_| SyntaxKind::Word)]
    Of(SyntaxKind),
}

fn line_comment(lexer: &mut logos::Lexer<Lexeme>) -> SyntaxKind {
    skip_line(lexer);
    SyntaxKind::Comment
}

fn skip_line(lexer: &mut logos::Lexer<Lexeme>) {
    lexer.bump(lines::first(lexer.remainder()).len());
}

fn block_comment(lexer: &mut logos::Lexer<Lexeme>) -> SyntaxKind {
    if !lexer.extras.comments_never_close
        && let Some(length) = memmem::find(lexer.remainder().as_bytes(), b"*/")
    {
        lexer.bump(length + 2);
        return SyntaxKind::Comment;
    }
    lexer.extras.comments_never_close = true;
    skip_line(lexer);
    SyntaxKind::UnclosedComment
}

fn string_or_label(lexer: &mut logos::Lexer<Lexeme>) -> SyntaxKind {
    let kind = quoted(lexer, SyntaxKind::Quoted);
    if kind == SyntaxKind::Quoted && lexer.remainder().starts_with(':') {
        lexer.bump(1);
        return SyntaxKind::Label;
    }
    kind
}

fn quoted(lexer: &mut logos::Lexer<Lexeme>, kind: SyntaxKind) -> SyntaxKind {
    if let Some(length) = quoted_length(lexer.remainder()) {
        lexer.bump(length + 1);
        return kind;
    }
    skip_line(lexer);
    SyntaxKind::UnclosedQuote
}

/// The length of a string's content, if the string is closed.
///
/// A string may span lines, but a forgotten quote must not swallow the file. So it may not cross
/// the start of an item, nor end at a quote that plainly opens another string.
fn quoted_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let quote_or_break = |bytes| memchr3(b'"', b'\n', b'\r', bytes);
    let mut at = quote_or_break(bytes)?;
    if bytes[at] == b'"' {
        return Some(at);
    }
    while bytes[at] != b'"' {
        if starts_item(lines::first(&rest[at + 1..])) {
            return None;
        }
        at += 1 + quote_or_break(&bytes[at + 1..])?;
    }
    bytes.get(at + 1).is_none_or(|next| b" \t\r\n,:()]}".contains(next)).then_some(at)
}

/// Whether a single line begins as an item does.
pub fn starts_item(line: &str) -> bool {
    let mut stream = significant(line);
    let Some(first) = stream.next() else { return false };
    opens(line, first, || stream.next())
}

pub(crate) fn significant(text: &str) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(move || lexer.next_significant())
}

/// The words that start an item wherever they stand.
pub(crate) const ITEM_KEYWORDS: &[&str] = &[
    "define",
    "declare",
    "source_filename",
    "deplibs",
    "attributes",
    "target",
    "module",
    "uselistorder",
];

/// Whether `first` and the tokens after it can only be the start of an item.
pub(crate) fn opens(text: &str, first: Token, mut next: impl FnMut() -> Option<Token>) -> bool {
    use SyntaxKind::*;
    let mut next = || next().map_or((End, ""), |token| (token.kind, &text[token.range]));
    match first.kind {
        Global | ComdatName | MetadataId | MetadataName | SummaryId => next().0 == Equals,
        Local => next().0 == Equals && next().1 == "type",
        // Each of these words is in `ITEM_KEYWORDS` too.
        Word => match &text.as_bytes()[std::ops::Range::from(first.range)] {
            b"define" | b"declare" | b"source_filename" | b"deplibs" => true,
            b"attributes" => next().0 == GroupId,
            b"target" => matches!(next().1, "triple" | "datalayout"),
            b"module" => next().1 == "asm",
            _ => false,
        },
        _ => false,
    }
}
