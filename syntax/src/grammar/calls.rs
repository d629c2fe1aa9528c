//! Calls and exception handling.

use super::{address_space, attributes, clause, types, values};
use crate::OldForm;
use crate::SyntaxKind::*;
use crate::language::Opcode;
use crate::parser::{Parsed, Parser};

/// `[CONVENTION] {ATTRIBUTE} [addrspace(N)] TYPE CALLEE(ARGUMENT, …) {ATTRIBUTE} [[BUNDLE, …]]`,
/// then `to label BLOCK unwind label BLOCK` or `to label BLOCK [label BLOCK, …]`
pub(super) fn call(p: &mut Parser, opcode: Opcode) -> Parsed {
    attributes::calling_convention(p)?;
    attributes::of_result(p)?;
    address_space(p)?;
    types::any(p)?;
    values::untyped(p)?;
    p.node(ArgumentList, |p| {
        p.list(
            LeftParen,
            RightParen,
            |p| if p.eat(Ellipsis) { Ok(()) } else { values::argument(p) },
        )
    })?;
    attributes::of_function(p)?;
    if p.at(LeftBracket) {
        p.list(LeftBracket, RightBracket, |p| p.node(Bundle, bundle))?;
    }
    if opcode == Opcode::Call {
        return Ok(());
    }
    p.expect_keyword(&["to"])?;
    values::typed(p)?;
    if opcode == Opcode::CallBr {
        return p.list(LeftBracket, RightBracket, values::typed);
    }
    p.expect_keyword(&["unwind"])?;
    values::typed(p)
}

/// `STRING(TYPE VALUE, …)`
fn bundle(p: &mut Parser) -> Parsed {
    p.expect(Quoted)?;
    p.list(LeftParen, RightParen, values::typed)
}

/// `landingpad TYPE [cleanup] {(catch | filter) TYPE VALUE}`
pub(super) fn landing_pad(p: &mut Parser) -> Parsed {
    types::any(p)?;
    let start = p.checkpoint();
    if clause(p, Property, &["personality"], values::typed)? {
        p.old_since(start, OldForm::LandingPadPersonality);
    }
    p.eat_as(Flag, &["cleanup"]);
    while p.eat_as(Keyword, &["catch", "filter"]) {
        values::typed(p)?;
    }
    Ok(())
}

/// `(catchpad | cleanuppad) within PARENT [TYPE VALUE, …]`
pub(super) fn pad(p: &mut Parser) -> Parsed {
    p.expect_keyword(&["within"])?;
    values::untyped(p)?;
    p.list(LeftBracket, RightBracket, values::typed)
}

/// `catchswitch within PARENT [label BLOCK, …] UNWIND`
pub(super) fn catch_switch(p: &mut Parser) -> Parsed {
    pad(p)?;
    unwind(p)
}

/// `catchret from PAD to label BLOCK`
pub(super) fn catch_return(p: &mut Parser) -> Parsed {
    p.expect_keyword(&["from"])?;
    values::untyped(p)?;
    p.expect_keyword(&["to"])?;
    values::typed(p)
}

/// `cleanupret from PAD UNWIND`
pub(super) fn cleanup_return(p: &mut Parser) -> Parsed {
    p.expect_keyword(&["from"])?;
    values::untyped(p)?;
    unwind(p)
}

/// `unwind (to caller | label BLOCK)`
fn unwind(p: &mut Parser) -> Parsed {
    p.expect_keyword(&["unwind"])?;
    if p.eat_keyword("to") { p.expect_keyword(&["caller"]) } else { values::typed(p) }
}
