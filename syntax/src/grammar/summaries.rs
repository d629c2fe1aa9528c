//! The entries of a module summary.

use super::definition;
use crate::Expected;
use crate::SyntaxKind::*;
use crate::parser::{Parsed, Parser};

/// `^N = FIELD`
pub(super) fn entry(p: &mut Parser) -> Parsed {
    definition(p)?;
    element(p)
}

/// `NAME: ELEMENT | (ELEMENT, …) | [ELEMENT, …] | [WORD] ^N | WORD | N | STRING`
fn element(p: &mut Parser) -> Parsed {
    match (p.current(), p.nth(1)) {
        (Label, _) | (Word, Colon) => p.node(Field, |p| {
            p.bump();
            p.eat(Colon);
            element(p)
        }),
        (LeftParen, _) => p.node(SummaryList, |p| p.list(LeftParen, RightParen, element)),
        (LeftBracket, _) => p.node(SummaryList, |p| p.list(LeftBracket, RightBracket, element)),
        (Word, _) => {
            p.bump_as(Enumerator);
            p.eat(SummaryId);
            Ok(())
        }
        (SummaryId | Integer | Quoted, _) => {
            p.bump();
            Ok(())
        }
        _ => p.fail(Expected::Value),
    }
}
