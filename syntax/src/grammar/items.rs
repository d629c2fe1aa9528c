//! Top-level entities.

use super::{attributes, definition, functions, globals, metadata, summaries, types, values};
use crate::SyntaxKind::*;
use crate::language::{COMDAT_KINDS, Class};
use crate::parser::{Parsed, Parser};
use crate::{Expected, OldForm};

/// `[ENTITY]`
pub(crate) fn item(p: &mut Parser) -> Parsed {
    let result = if p.at(End) { Ok(()) } else { entity(p) };
    if result.is_ok() && !p.at(End) {
        let _ = p.fail::<()>(Expected::Item);
    }
    p.skip_until(|_| false);
    result
}

fn entity(p: &mut Parser) -> Parsed {
    match (p.current(), p.word()) {
        (MetadataId, _) => p.node(MetadataDefinition, metadata::numbered),
        (MetadataName, _) => p.node(NamedMetadata, metadata::named),
        (Global, _) => globals::global(p),
        (Local, _) if p.nth_text(2) == "type" => p.node(TypeDefinition, type_definition),
        (ComdatName, _) => p.node(ComdatDefinition, comdat),
        (SummaryId, _) => p.node(SummaryEntry, summaries::entry),
        (_, "define" | "declare") => p.node(Function, functions::function),
        (_, "attributes") => p.node(AttributeGroup, attributes::group),
        (_, "target") => p.node(TargetDefinition, target),
        (_, "source_filename") => p.node(SourceFilename, source_filename),
        (_, "module") => p.node(ModuleAsm, module_asm),
        (_, "deplibs") => p.node(DependentLibraries, dependent_libraries),
        (_, "uselistorder" | "uselistorder_bb") => p.node(UseListOrder, use_list_order),
        (_, "global" | "constant") => globals::global(p),
        _ if p.class() == Some(Class::Linkage) => globals::global(p),
        _ => p.fail(Expected::Item),
    }
}

/// `%NAME = type (opaque | TYPE)`
fn type_definition(p: &mut Parser) -> Parsed {
    definition(p)?;
    p.expect_keyword(&["type"])?;
    if p.eat_keyword("opaque") { Ok(()) } else { types::any(p) }
}

/// `$NAME = comdat KIND`
fn comdat(p: &mut Parser) -> Parsed {
    definition(p)?;
    p.expect_keyword(&["comdat"])?;
    if p.note_retired() {
        p.bump_as(Keyword);
        return Ok(());
    }
    p.expect_keyword(COMDAT_KINDS)
}

/// `target (triple | datalayout) = STRING`
fn target(p: &mut Parser) -> Parsed {
    p.bump_as(Keyword);
    p.expect_keyword(&["triple", "datalayout"])?;
    p.expect(Equals)?;
    p.expect(Quoted)
}

/// `source_filename = STRING`
fn source_filename(p: &mut Parser) -> Parsed {
    p.bump_as(Keyword);
    p.expect(Equals)?;
    p.expect(Quoted)
}

/// `module asm [(KEY: STRING, …)] STRING…`
fn module_asm(p: &mut Parser) -> Parsed {
    p.bump_as(Keyword);
    p.expect_keyword(&["asm"])?;
    if p.at(LeftParen) {
        let property = |p: &mut Parser| p.expect(Label).and_then(|()| p.expect(Quoted));
        p.node(Property, |p| p.list(LeftParen, RightParen, property))?;
    }
    p.expect(Quoted)?;
    while p.eat(Quoted) {}
    Ok(())
}

/// `deplibs = [STRING, …]`
fn dependent_libraries(p: &mut Parser) -> Parsed {
    p.old(OldForm::DependentLibraries);
    p.bump_as(Keyword);
    p.expect(Equals)?;
    p.list(LeftBracket, RightBracket, |p| p.expect(Quoted))
}

/// `(uselistorder TYPE VALUE | uselistorder_bb @FUNCTION, %BLOCK), { N, … }`
pub(super) fn use_list_order(p: &mut Parser) -> Parsed {
    if p.eat_keyword("uselistorder_bb") {
        values::function_and_block(p)?;
    } else {
        p.bump_as(Keyword);
        values::typed(p)?;
    }
    p.expect(Comma)?;
    p.list(LeftBrace, RightBrace, |p| p.expect(Integer))
}
