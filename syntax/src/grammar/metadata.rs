//! Metadata and debug records.

use super::{definition, types, values};
use crate::SyntaxKind::*;
use crate::parser::{Parsed, Parser};
use crate::{Expected, OldForm};

/// `!N = [distinct] NODE`
pub(super) fn numbered(p: &mut Parser) -> Parsed {
    definition(p)?;
    old_keyword(p);
    p.eat_keyword("distinct");
    any(p)
}

/// `!NAME = !{ NODE, … }`
pub(super) fn named(p: &mut Parser) -> Parsed {
    definition(p)?;
    p.node(MetadataTuple, tuple)
}

/// `!KIND NODE`
pub(super) fn attachment(p: &mut Parser) -> Parsed {
    p.node(Attachment, |p| {
        p.expect(MetadataName)?;
        any(p)
    })
}

/// `#dbg_KIND(ELEMENT, …)`
pub(super) fn debug_record(p: &mut Parser) -> Parsed {
    p.bump();
    p.list(LeftParen, RightParen, element)
}

/// `!N | !STRING | !{…} | !NAME(…)`
pub(super) fn any(p: &mut Parser) -> Parsed {
    match (p.current(), p.nth(1)) {
        (MetadataId, _) => {
            p.leaf(MetadataReference, MetadataId);
            Ok(())
        }
        (MetadataName, LeftParen) => p.node(SpecializedNode, specialized),
        (Bang, Quoted | UnclosedQuote) => p.node(MetadataString, |p| {
            p.bump();
            p.expect(Quoted)
        }),
        (Bang, _) => p.node(MetadataTuple, tuple),
        _ => p.fail(Expected::Metadata),
    }
}

/// `!{ ELEMENT, … }`
fn tuple(p: &mut Parser) -> Parsed {
    p.expect(Bang)?;
    p.list(LeftBrace, RightBrace, |p| {
        let start = p.checkpoint();
        element(p)?;
        if p.is_after(Local) {
            p.old_since(start, OldForm::LocalMetadata);
        }
        Ok(())
    })
}

/// `null | METADATA | TYPE VALUE`
fn element(p: &mut Parser) -> Parsed {
    old_keyword(p);
    if p.word() == "null" {
        values::value(p)
    } else if types::at_start(p) {
        values::typed(p)
    } else {
        any(p)
    }
}

fn old_keyword(p: &mut Parser) {
    if p.word() == "metadata" {
        p.old(OldForm::MetadataKeyword);
        p.bump_as(Keyword);
    }
}

/// `!NAME([FIELD:] VALUE, …)`
fn specialized(p: &mut Parser) -> Parsed {
    if p.nth_text(0).starts_with("!MD") {
        p.old(OldForm::MetadataNodeName);
    }
    p.bump();
    p.list(
        LeftParen,
        RightParen,
        |p| if p.at(Label) { p.node(Field, field) } else { field_value(p) },
    )
}

/// `FIELD: VALUE`
fn field(p: &mut Parser) -> Parsed {
    match p.nth_text(0) {
        "variables:" => p.old(OldForm::Word),
        "subprograms:" | "function:" | "variable:" => p.old(OldForm::DebugField),
        "checksumkind:" if p.nth_text(1) == "CSK_None" => p.old(OldForm::DebugField),
        _ => {}
    }
    p.bump();
    field_value(p)
}

/// `STRING | FLAG {| FLAG} | { ELEMENT, … } | ELEMENT`
fn field_value(p: &mut Parser) -> Parsed {
    match p.current() {
        Quoted => p.bump(),
        LeftBrace => return p.list(LeftBrace, RightBrace, element),
        Word if types::at_start(p) || p.word() == "null" => return element(p),
        Word | Integer => loop {
            match p.current() {
                Word => p.bump_as(Enumerator),
                _ => p.expect(Integer)?,
            }
            if !p.eat(Pipe) {
                break;
            }
        },
        _ => return element(p),
    }
    Ok(())
}
