//! Functions and blocks, and recovery inside them.

use super::{
    address_space, attributes, clause, globals, instructions, items, metadata, parenthesized,
    types, unknown, values,
};
use crate::Expected;
use crate::SyntaxKind::*;
use crate::language::Class;
use crate::parser::{Parsed, Parser};

/// `declare HEADER | define HEADER BODY`. The node is broken if its header is.
pub(super) fn function(p: &mut Parser) -> Parsed {
    let is_definition = p.word() == "define";
    p.bump_as(Keyword);
    let mut result = header(p, is_definition);
    if result.is_ok() && is_definition && !p.at(LeftBrace) {
        let is_misspelt = p.at(Word) && !p.at_line_start();
        result = p.fail(if is_misspelt { Expected::Attribute } else { Expected::Token(LeftBrace) });
    }
    if result.is_err() {
        p.skip_until(|p| is_definition && (p.at(LeftBrace) && p.at_line_end() || at_statement(p)));
    }
    if is_definition && !p.at(End) {
        let _ = p.node(Body, body);
    }
    result
}

/// `{!KIND NODE} LINKAGE [CONVENTION] {ATTRIBUTE} TYPE @NAME(PARAMETER, …) {PROPERTY}`
fn header(p: &mut Parser, is_definition: bool) -> Parsed {
    while p.at(MetadataName) {
        metadata::attachment(p)?;
    }
    globals::linkage(p);
    attributes::calling_convention(p)?;
    attributes::of_result(p)?;
    types::any(p)?;
    if !p.at(Global) {
        return p.fail(Expected::Token(Global));
    }
    p.leaf(Name, Global);
    p.node(ParameterList, |p| p.list(LeftParen, RightParen, |p| parameter(p, is_definition)))?;
    while property(p)? || unknown::word(p, Expected::Attribute, |p, _| !p.at_line_start())? {}
    if !is_definition && p.at(Word) && !p.at_line_start() {
        return p.fail(Expected::Attribute);
    }
    Ok(())
}

/// `TYPE {ATTRIBUTE} [%NAME] | ...`
fn parameter(p: &mut Parser, is_definition: bool) -> Parsed {
    if p.eat(Ellipsis) {
        return Ok(());
    }
    p.node(Parameter, |p| {
        types::any(p)?;
        // In a definition, a last word is more likely a name that lacks its `%`.
        let fits = |p: &Parser, ahead| match p.nth(ahead) {
            Comma | RightParen => !is_definition,
            next => next == Local || unknown::is_attribute(p, ahead),
        };
        attributes::of_value(p)?;
        while unknown::word(p, Expected::Attribute, fits)? {
            attributes::of_value(p)?;
        }
        if p.at(Local) && p.nth(1) != Equals {
            p.leaf(Name, Local);
        } else if p.at(Word) && !types::at_start(p) && !p.at_line_start() {
            return p.fail(Expected::Attribute);
        }
        Ok(())
    })
}

/// `[ATTRIBUTE | PLACEMENT | addrspace(N) | prefalign(N) | (prefix | prologue | personality) TYPE VALUE | !KIND NODE]`
fn property(p: &mut Parser) -> Parsed<bool> {
    globals::linkage(p);
    if p.at(MetadataName) {
        return metadata::attachment(p).map(|()| true);
    }
    Ok(attributes::one_of_function(p)?
        || globals::placement(p)?
        || address_space(p)?
        || clause(p, Property, &["prefalign"], |p| parenthesized(p, |p| p.expect(Integer)))?
        || clause(p, Property, &["prefix", "prologue", "personality"], values::typed)?)
}

/// `{ BLOCK… {USE-LIST-ORDER} }`
fn body(p: &mut Parser) -> Parsed {
    p.eat(LeftBrace);
    while !p.at(RightBrace) && !p.at(End) {
        if p.word().starts_with("uselistorder") {
            let _ = p.node(UseListOrder, |p| recovering(p, items::use_list_order));
        } else {
            p.node(Block, block)?;
        }
    }
    // Recovery may have taken the brace for part of a broken line.
    if p.at(End) && p.has_failed() { Ok(()) } else { p.expect(RightBrace) }
}

/// `[LABEL:] {INSTRUCTION | DEBUG-RECORD} TERMINATOR`
fn block(p: &mut Parser) -> Parsed {
    if p.at(Label) {
        p.leaf(Name, Label);
    }
    while !matches!(p.current(), Label | RightBrace | End) {
        let mut opcode = None;
        let _ = if p.at(RecordName) {
            p.node(DebugRecord, |p| recovering(p, metadata::debug_record))
        } else {
            p.node(Instruction, |p| recovering(p, |p| instructions::instruction(p, &mut opcode)))
        };
        if opcode.is_some_and(|opcode| opcode.is_terminator()) {
            break;
        }
    }
    Ok(())
}

/// Parses one statement of a body, and always advances.
fn recovering(p: &mut Parser, statement: impl FnOnce(&mut Parser) -> Parsed) -> Parsed {
    let start = p.position();
    let mut result = statement(p);
    if result.is_ok() && !p.at_line_start() && !could_follow(p) {
        result = p.fail(Expected::EndOfInstruction);
    }
    if result.is_err() {
        let at_close = |p: &Parser| {
            p.at(RightBrace) && (p.nth(1) == End || p.at_line_start() && p.at_line_end())
        };
        p.skip_until(|p| p.position() > start && (at_statement(p) || at_close(p)));
    }
    result
}

/// Whether a statement surely starts here, even amid broken text.
fn at_statement(p: &Parser) -> bool {
    match p.current() {
        Local => p.nth(1) == Equals,
        RightBrace | End => false,
        _ => could_follow(p) && p.at_line_start() && !values::at_expression(p),
    }
}

fn could_follow(p: &Parser) -> bool {
    match p.current() {
        Local | Global => p.nth(1) == Equals,
        Label | RecordName | RightBrace | End => true,
        _ => {
            matches!(p.class(), Some(Class::Opcode(_)))
                || matches!(p.word(), "tail" | "musttail" | "notail" | "uselistorder")
        }
    }
}
