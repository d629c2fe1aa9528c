//! Words that no known release has, in the places where a later one may add them.
//!
//! Such a word is an error. The parser reads past it only if what follows fits, so that a word
//! that stands for a type or a value does not cause a second error.

use crate::Expected;
use crate::SyntaxKind::*;
use crate::language::{self, Class};
use crate::parser::{Parsed, Parser};

/// The most tokens in an unknown word's arguments.
const MAX_ARGUMENTS: usize = 64;

/// The words that the grammar asks for by name, in the places where an unknown word may stand.
const KEYWORDS: &[&str] = &[
    "addrspace",
    "asm",
    "blockaddress",
    "c",
    "dso_local_equivalent",
    "inrange",
    "no_cfi",
    "ptrauth",
    "splat",
    "target",
];

/// Takes an unknown word, if `fits` holds for the token that many places ahead, after it.
pub(super) fn word(
    p: &mut Parser,
    expected: Expected,
    fits: impl Fn(&Parser, usize) -> bool,
) -> Parsed<bool> {
    match length(p).filter(|&length| fits(p, length)) {
        Some(length) => p.skip_unknown(length, expected).map(|()| true),
        None => Ok(false),
    }
}

/// The number of tokens in `WORD [( … )]`, if the word is unknown.
fn length(p: &Parser) -> Option<usize> {
    if !p.at(Word) || p.class().is_some() || KEYWORDS.contains(&p.word()) {
        return None;
    }
    if p.nth(1) != LeftParen {
        return Some(1);
    }
    let mut depth = 0;
    (1..MAX_ARGUMENTS).find_map(|ahead| {
        depth += i32::from(p.nth(ahead) == LeftParen) - i32::from(p.nth(ahead) == RightParen);
        (depth == 0).then_some(ahead + 1)
    })
}

/// Whether a type, or a known word that comes before one, surely starts `ahead`.
pub(super) fn leads_to_type(p: &Parser, ahead: usize) -> bool {
    let is_counted = || p.nth_text(ahead + 2) == "x";
    match p.nth(ahead) {
        Word => {
            let word = p.nth_text(ahead);
            language::Flag::named(word).is_some()
                || language::class(word)
                    .is_some_and(|it| !matches!(it, Class::Constant | Class::Opcode(_)))
        }
        Local => matches!(p.nth(ahead + 1), Local | Global),
        LeftBracket | LeftAngle => is_counted(),
        _ => false,
    }
}

/// Whether a known attribute starts `ahead`.
pub(super) fn is_attribute(p: &Parser, ahead: usize) -> bool {
    p.nth(ahead) == Word && language::attribute(p.nth_text(ahead)).is_some()
}

/// Whether an argument's value, or another of its attributes, surely starts `ahead`.
pub(super) fn leads_to_value(p: &Parser, ahead: usize) -> bool {
    matches!(p.nth(ahead), Local | Global | Integer | Float) && p.nth(ahead + 1) != Equals
        || language::class(p.nth_text(ahead)) == Some(Class::Constant)
        || is_attribute(p, ahead)
}
