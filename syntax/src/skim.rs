//! The tokens that decide where items start. Most others are skipped without being lexed.
//!
//! A comma or a parenthesis is no part of an item's start. So what lies between two of them may be
//! left out, if it holds no brace, comment, open string, margin, keyword of an item or definition.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::{memchr3, memrchr2};

use crate::SyntaxKind::{Comma, LeftParen};
use crate::Token;
use crate::lexer::{ITEM_KEYWORDS, Lexer};

static KEYWORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let automaton =
        AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(ITEM_KEYWORDS);
    automaton.expect("a few short words fit")
});

pub(crate) fn skim(text: &str) -> impl Iterator<Item = Token> {
    let (bytes, mut lexer) = (text.as_bytes(), Lexer::new(text));
    // Where the next keyword is, and where the last scan stopped.
    let (mut keyword, mut scanned) = (0, 0);
    std::iter::from_fn(move || {
        let token = lexer.next_significant()?;
        let start = usize::from(token.range.end());
        if matches!(token.kind, Comma | LeftParen) && start > scanned {
            if keyword < start {
                let found = KEYWORDS.find(&bytes[start..]);
                keyword = found.map_or(bytes.len(), |found| start + found.start());
            }
            let (skipped, seen) = scan(&bytes[start..keyword]);
            lexer.skip(skipped);
            scanned = start + seen;
        }
        Some(token)
    })
}

/// The offset of the last comma or `)` before anything that matters, and the offset of that.
fn scan(bytes: &[u8]) -> (usize, usize) {
    let (mut start, mut last) = (0, 0);
    loop {
        let mark = start + plain_length(&bytes[start..]);
        let (before, rest) = (&bytes[start..mark], &bytes[mark..]);
        last = memrchr2(b',', b')', before).map_or(last, |at| start + at);
        start = match rest {
            [b'"', content @ ..] => match memchr3(b'"', b'\n', b'\r', content) {
                Some(length) if content[length] == b'"' => mark + length + 2,
                _ => return (last, mark),
            },
            [b'\n' | b'\r', b' ' | b'\n', ..] => mark + 1,
            [b'=', b' ', word @ ..] if ends_with_local(before) && may_be_opcode(word) => mark + 1,
            _ => return (last, mark),
        };
    }
}

/// How many bytes come before one that needs a closer look. The compiler tests 16 at a time.
fn plain_length(bytes: &[u8]) -> usize {
    let is_mark = |byte: u8| {
        let is_one_of = |marks: &[u8]| marks.iter().fold(false, |found, &it| found | (it == byte));
        is_one_of(b"\"=\n\r;/") | (byte >= b'{') & (byte != b'|')
    };
    let marks = |chunk: &[u8; 16]| u128::from_le_bytes(chunk.map(|byte| is_mark(byte).into()));
    let (chunks, rest) = bytes.as_chunks();
    match chunks.iter().map(marks).enumerate().find(|&(_, marks)| marks != 0) {
        Some((index, marks)) => 16 * index + marks.trailing_zeros() as usize / 8,
        None => 16 * chunks.len() + rest.iter().take_while(|&&byte| !is_mark(byte)).count(),
    }
}

fn ends_with_local(bytes: &[u8]) -> bool {
    let sigil = bytes.iter().rfind(|byte| matches!(byte, b'%' | b'@' | b'$' | b'!' | b'^'));
    sigil == Some(&b'%')
}

fn may_be_opcode(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_lowercase) && !word.starts_with(b"type")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexer::significant;
    use crate::split::split_tokens;

    #[test]
    fn skimming_gives_the_pieces_that_all_tokens_give() {
        let others = [
            ",", ",", ",", "(", ")", ")", "{", "}", "=", " = ", "= type", "\"", "\"a,b\"", "“",
            "”", ";", "/*", "*/", "\n", "\n  ", "\r", "\r\n", " ", "%x", "%x = add", "@g",
            "@g = a", "$c", "!0", "! 1", "!n", "^2", "#0", "i32", "0xA", "global", "internal",
            "triple", "asm", "\u{a0}",
        ];
        let words = [&others[..], ITEM_KEYWORDS].concat();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40_000 {
            let text: String = (0..12).map(|_| words[random.usize(..words.len())]).collect();
            let text = format!("({text},x)");
            let [skimmed, whole] =
                [split_tokens(&text, skim(&text)), split_tokens(&text, significant(&text))];
            assert_eq!(skimmed, whole, "{text:?}");
        }
    }

    #[test]
    fn a_block_costs_the_same_few_tokens_at_any_length() {
        let count = |lines| {
            let body = "  %b = call i8 @f(ptr @\"a b\"), !dbg !1\n".repeat(lines);
            skim(&format!("define void @f() {{\n{body}}}\n")).count()
        };
        assert_eq!(count(1), count(100));
    }
}
