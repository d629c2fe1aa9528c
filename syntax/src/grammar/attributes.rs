//! Attributes, their groups, and calling conventions.

use super::{definition, parenthesized, types, unknown};
use crate::SyntaxKind::*;
use crate::language::{self, Argument, AttributeInfo, Class};
use crate::parser::{Parsed, Parser};
use crate::{Expected, OldForm};

/// `attributes #N = { ATTRIBUTE… }`
pub(super) fn group(p: &mut Parser) -> Parsed {
    p.bump_as(Keyword);
    if !p.at(GroupId) {
        return p.fail(Expected::Token(GroupId));
    }
    definition(p)?;
    p.expect(LeftBrace)?;
    while one_of_function(p)? || unknown::word(p, Expected::Attribute, |_, _| true)? {}
    if p.at(Word) { p.fail(Expected::Attribute) } else { p.expect(RightBrace) }
}

/// `{ATTRIBUTE | #N}`
pub(super) fn of_function(p: &mut Parser) -> Parsed {
    while one_of_function(p)? {}
    Ok(())
}

pub(super) fn one_of_function(p: &mut Parser) -> Parsed<bool> {
    if p.at(GroupId) {
        p.leaf(Attribute, GroupId);
        return Ok(true);
    }
    attribute(p)
}

/// `{ATTRIBUTE}`
pub(super) fn of_value(p: &mut Parser) -> Parsed {
    while attribute(p)? {}
    Ok(())
}

/// `{ATTRIBUTE}`, before a result's type.
pub(super) fn of_result(p: &mut Parser) -> Parsed {
    while attribute(p)? || unknown::word(p, Expected::Type, leads_to_result)? {}
    Ok(())
}

/// A misspelt linkage may come before a convention, which no attribute does.
fn leads_to_result(p: &Parser, ahead: usize) -> bool {
    let class = language::class(p.nth_text(ahead));
    unknown::leads_to_type(p, ahead)
        && (p.nth(ahead) != Word || matches!(class, Some(Class::Type | Class::Attribute(_))))
}

/// `{ATTRIBUTE}`, before an argument's value.
pub(super) fn of_argument(p: &mut Parser) -> Parsed {
    while attribute(p)? || unknown::word(p, Expected::Value, unknown::leads_to_value)? {}
    Ok(())
}

/// `[NAME ARGUMENT | STRING [= STRING]]`
fn attribute(p: &mut Parser) -> Parsed<bool> {
    if let Some(Class::Attribute(info)) = p.class() {
        p.node(Attribute, |p| keyword_attribute(p, info))?;
    } else if p.at(Quoted) {
        p.node(Attribute, |p| {
            p.bump();
            if p.eat(Equals) { p.expect(Quoted) } else { Ok(()) }
        })?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn keyword_attribute(p: &mut Parser, info: &AttributeInfo) -> Parsed {
    let has_parenthesis = p.nth(1) == LeftParen;
    let lacks_type = !has_parenthesis && matches!(info.name, "byval" | "sret" | "inalloca");
    if lacks_type {
        p.old(OldForm::AttributeWithoutType);
    }
    p.bump_as(AttributeName);
    match info.argument {
        Argument::None => Ok(()),
        Argument::Type if lacks_type => Ok(()),
        Argument::Type => parenthesized(p, types::any),
        Argument::OptionalList if !has_parenthesis => Ok(()),
        Argument::Alignment if !has_parenthesis => {
            p.eat(Equals);
            p.expect(Integer)
        }
        Argument::Range => parenthesized(p, |p| {
            types::any(p)?;
            integer_pair(p)
        }),
        Argument::Alignment | Argument::List | Argument::OptionalList => {
            p.list(LeftParen, RightParen, list_element)
        }
    }
}

/// `(N, N) | N | STRING | [PLACE:] WORD…`
fn list_element(p: &mut Parser) -> Parsed {
    if p.at(LeftParen) {
        return parenthesized(p, integer_pair);
    }
    if !matches!(p.current(), Integer | Quoted | Label | Word) {
        return p.fail(Expected::Value);
    }
    loop {
        match p.current() {
            Word | Label => p.bump_as(Enumerator),
            Integer | Quoted | Colon | Pipe => p.bump(),
            _ => return Ok(()),
        }
    }
}

/// `N, N`
pub(super) fn integer_pair(p: &mut Parser) -> Parsed {
    p.expect(Integer)?;
    p.expect(Comma)?;
    p.expect(Integer)
}

/// `[NAME | cc N | riscv_vls_cc(N)]`
pub(super) fn calling_convention(p: &mut Parser) -> Parsed {
    if p.class() != Some(Class::Convention) {
        return Ok(());
    }
    p.node(CallingConvention, |p| {
        let name = p.word();
        p.note_retired();
        p.bump_as(Convention);
        match name {
            "cc" => p.expect(Integer),
            "riscv_vls_cc" if p.at(LeftParen) => parenthesized(p, |p| p.expect(Integer)),
            _ => Ok(()),
        }
    })
}
