//! The top-level definitions of a text, from its tokens alone. LLVM's findings are placed by this
//! and not by our parser's trees, as they matter most where the two parsers disagree.

use rustc_hash::FxHashMap;
use syntax::SyntaxKind::*;
use syntax::literal::{self, Spelling};
use syntax::{TextRange, Token};

pub(super) struct Outline<'a> {
    text: &'a str,
    /// By sigil and name: the name's token, and the item.
    items: FxHashMap<(u8, Spelling<'a>), (TextRange, TextRange)>,
}

#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub(super) name: TextRange,
    /// All of it but comments, and a function's body.
    pub(super) head: TextRange,
}

/// The tokens of `text[range]` that LLVM reads.
pub(super) fn tokens(text: &str, range: TextRange) -> impl Iterator<Item = Token> {
    syntax::tokens(&text[range])
        .filter(|token| !token.kind.is_trivia())
        .map(move |token| Token { range: token.range + range.start(), ..token })
}

fn key(name: &str) -> (u8, Spelling<'_>) {
    (name.bytes().next().unwrap_or_default(), literal::name(name))
}

impl<'a> Outline<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let named = syntax::split(text).into_iter().filter_map(|piece| {
            let mut tokens = tokens(text, piece.range);
            let first = tokens.next()?;
            let name = match &text[first.range] {
                "define" | "declare" => tokens.find(|token| token.kind == Global)?,
                "attributes" => tokens.next()?,
                _ => first,
            };
            let item = TextRange::new(first.range.start(), piece.range.end());
            Some((key(&text[name.range]), (name.range, item)))
        });
        Self { text, items: named.collect() }
    }

    /// `name` has its sigil.
    pub(super) fn find(&self, name: &str) -> Option<Definition> {
        let items: &FxHashMap<(u8, Spelling), _> = &self.items;
        let &(name, item) = items.get(&key(name))?;
        let has_body = self.text[item].starts_with("define");
        let mut depth = 0;
        let head =
            tokens(self.text, TextRange::new(name.start(), item.end())).take_while(|token| {
                depth += i32::from(token.kind == LeftParen) - i32::from(token.kind == RightParen);
                !(has_body && depth == 0 && token.kind == LeftBrace)
            });
        Some(Definition { name, head: TextRange::new(item.start(), head.last()?.range.end()) })
    }
}
