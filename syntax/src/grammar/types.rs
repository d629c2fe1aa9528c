//! Types.

use super::{address_space, attributes, parenthesized};
use crate::SyntaxKind::{self, *};
use crate::language::Class;
use crate::parser::{Parsed, Parser};
use crate::{Expected, OldForm};

pub(super) fn at_start(p: &Parser) -> bool {
    match p.current() {
        LeftBrace | LeftBracket | LeftAngle => true,
        Local => p.nth(1) != Equals,
        _ => p.class() == Some(Class::Type) || p.word() == "target",
    }
}

pub(super) fn any(p: &mut Parser) -> Parsed {
    kind_of_any(p).map(drop)
}

/// `BASE {[addrspace(N)] * | (TYPE, … [...])}`
pub(super) fn kind_of_any(p: &mut Parser) -> Parsed<SyntaxKind> {
    let start = p.checkpoint();
    let mut kind = base(p)?;
    loop {
        if p.at(Star) || p.word() == "addrspace" {
            kind = TypedPointerType;
            p.node_since(start, kind, |p| {
                address_space(p)?;
                p.expect(Star)
            })?;
            p.old_since(start, OldForm::TypedPointer);
        } else if p.at(LeftParen) {
            kind = FunctionType;
            p.node_since(start, kind, |p| p.list(LeftParen, RightParen, parameter))?;
        } else {
            return Ok(kind);
        }
    }
}

fn parameter(p: &mut Parser) -> Parsed {
    if p.eat(Ellipsis) {
        return Ok(());
    }
    any(p)?;
    attributes::of_value(p)
}

fn base(p: &mut Parser) -> Parsed<SyntaxKind> {
    if !at_start(p) {
        return p.fail(Expected::Type);
    }
    let (kind, production): (_, fn(&mut Parser) -> Parsed) = match (p.current(), p.word()) {
        (Local, _) => {
            p.leaf(NamedType, Local);
            return Ok(NamedType);
        }
        (LeftBrace, _) => (StructType, fields),
        (LeftAngle, _) if p.nth(1) == LeftBrace => (StructType, packed_fields),
        (LeftAngle, _) => (VectorType, vector),
        (LeftBracket, _) => (ArrayType, array),
        (_, "ptr") => (PointerType, pointer),
        (_, "target") => (TargetType, target),
        _ => {
            p.note_retired();
            p.leaf(PrimitiveType, TypeName);
            return Ok(PrimitiveType);
        }
    };
    p.node(kind, production)?;
    Ok(kind)
}

/// `ptr [addrspace(N)]`
fn pointer(p: &mut Parser) -> Parsed {
    p.bump_as(TypeName);
    address_space(p).map(drop)
}

/// `{ TYPE, … }`
fn fields(p: &mut Parser) -> Parsed {
    p.list(LeftBrace, RightBrace, any)
}

/// `<{ TYPE, … }>`
fn packed_fields(p: &mut Parser) -> Parsed {
    p.bump();
    fields(p)?;
    p.expect(RightAngle)
}

/// `[N x TYPE]`
fn array(p: &mut Parser) -> Parsed {
    p.bump();
    counted(p)?;
    p.expect(RightBracket)
}

/// `<[vscale x] N x TYPE>`
fn vector(p: &mut Parser) -> Parsed {
    p.bump();
    if p.eat_keyword("vscale") {
        p.expect_keyword(&["x"])?;
    }
    counted(p)?;
    p.expect(RightAngle)
}

fn counted(p: &mut Parser) -> Parsed {
    p.expect(Integer)?;
    p.expect_keyword(&["x"])?;
    any(p)
}

/// `target(STRING {, TYPE} {, N})`
fn target(p: &mut Parser) -> Parsed {
    p.bump_as(TypeName);
    parenthesized(p, |p| {
        p.expect(Quoted)?;
        while p.eat(Comma) {
            if !p.eat(Integer) {
                any(p)?;
            }
        }
        Ok(())
    })
}
