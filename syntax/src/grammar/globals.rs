//! Global variables, aliases and ifuncs, and the properties that functions share with them.

use super::{
    address_space, alignment, attributes, clause, definition, metadata, parenthesized, types,
    values,
};
use crate::SyntaxKind::*;
use crate::language::{Class, SANITIZER_FLAGS, THREAD_MODELS};
use crate::parser::{Parsed, Parser};
use crate::{Expected, OldForm};

/// `@NAME = PREFIX (VARIABLE | ALIAS)`
pub(super) fn global(p: &mut Parser) -> Parsed {
    let mut words = (0..).take_while(|&ahead| p.nth(ahead) != End).map(|ahead| p.nth_text(ahead));
    let keyword = words.find(|word| matches!(*word, "global" | "constant" | "alias" | "ifunc"));
    let kind = if matches!(keyword, Some("alias" | "ifunc")) { Alias } else { Variable };
    p.node(kind, |p| {
        if p.at(Global) {
            definition(p)?;
        } else {
            p.old(OldForm::UnnamedGlobal);
        }
        let is_import = p.word() == "dllimport";
        if is_import {
            p.old(OldForm::ImportAsLinkage);
        }
        let is_external = linkage(p) || is_import;
        while thread_local(p)? || address_space(p)? || p.eat_keyword("externally_initialized") {
            linkage(p);
        }
        if kind == Alias {
            alias(p)?
        } else {
            variable(p, is_external)?
        }
        while p.eat(Comma) {
            property(p)?;
        }
        attributes::of_function(p)
    })
}

/// `{LINKAGE | VISIBILITY | …}`, and whether they say that the definition is elsewhere.
pub(super) fn linkage(p: &mut Parser) -> bool {
    let mut is_external = false;
    while p.class() == Some(Class::Linkage) {
        is_external |= matches!(p.word(), "external" | "extern_weak");
        p.note_retired();
        p.bump_as(Linkage);
    }
    is_external
}

/// `[thread_local [(MODEL)]]`
fn thread_local(p: &mut Parser) -> Parsed<bool> {
    clause(p, ThreadLocal, &["thread_local"], |p| {
        if p.at(LeftParen) { parenthesized(p, |p| p.expect_keyword(THREAD_MODELS)) } else { Ok(()) }
    })
}

/// `(global | constant) TYPE [VALUE]`
fn variable(p: &mut Parser, is_external: bool) -> Parsed {
    p.expect_keyword(&["global", "constant"])?;
    if is_external { types::any(p) } else { values::typed(p) }
}

/// `(alias | ifunc) TYPE, [TYPE] VALUE`
fn alias(p: &mut Parser) -> Parsed {
    let start = p.checkpoint();
    p.expect_keyword(&["alias", "ifunc"])?;
    if p.class() == Some(Class::Linkage) {
        p.old(OldForm::LinkageAfterAlias);
        linkage(p);
    }
    if values::at_expression(p) {
        p.old_since(start, OldForm::AliasWithoutType);
    } else if !values::explicit_type(p, OldForm::AliasWithoutType)? {
        return Ok(());
    }
    if values::at_expression(p) { values::untyped(p) } else { values::typed(p) }
}

/// `PLACEMENT | align N | SANITIZER-FLAG | !KIND NODE`
fn property(p: &mut Parser) -> Parsed {
    if p.at(MetadataName) {
        return metadata::attachment(p);
    }
    if placement(p)? || alignment(p)? || p.eat_as(Keyword, SANITIZER_FLAGS) {
        return Ok(());
    }
    p.fail(Expected::OneOf(&["align", "section", "comdat", "partition", "code_model"]))
}

/// `[(section | partition | code_model | gc) STRING | comdat [($NAME)]]`
pub(super) fn placement(p: &mut Parser) -> Parsed<bool> {
    let comdat = |p: &mut Parser| {
        if p.at(LeftParen) { parenthesized(p, |p| p.expect(ComdatName)) } else { Ok(()) }
    };
    Ok(clause(p, Property, &["section", "partition", "code_model", "gc"], |p| p.expect(Quoted))?
        || clause(p, Comdat, &["comdat"], comdat)?)
}
