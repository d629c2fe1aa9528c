//! Operands and constants.

use super::{attributes, clause, instructions, metadata, parenthesized, types};
use crate::SyntaxKind::*;
use crate::language::{self, ASM_FLAGS, Class, Opcode};
use crate::parser::{Parsed, Parser};
use crate::{Expected, OldForm};

/// `TYPE VALUE`
pub(super) fn typed(p: &mut Parser) -> Parsed {
    operand(p, |_| Ok(()))
}

/// `TYPE {ATTRIBUTE} VALUE`
pub(super) fn argument(p: &mut Parser) -> Parsed {
    operand(p, attributes::of_argument)
}

/// In `metadata TYPE VALUE`, one operand wraps another.
fn operand(p: &mut Parser, attributes: fn(&mut Parser) -> Parsed) -> Parsed {
    p.node(Operand, |p| {
        let is_metadata = p.word() == "metadata";
        types::any(p)?;
        attributes(p)?;
        if is_metadata && types::at_start(p) { typed(p) } else { value(p) }
    })
}

/// `VALUE`
pub(super) fn untyped(p: &mut Parser) -> Parsed {
    p.node(Operand, value)
}

/// `TYPE ,` and then true. In the old `form`, `TYPE* VALUE` stands there, and then false.
pub(super) fn explicit_type(p: &mut Parser, form: OldForm) -> Parsed<bool> {
    let start = p.checkpoint();
    let kind = types::kind_of_any(p)?;
    if p.eat(Comma) {
        return Ok(true);
    }
    if !matches!(kind, TypedPointerType | VectorType) || types::at_start(p) && p.at(Word) {
        return p.fail(Expected::Token(Comma));
    }
    p.old_since(start, form);
    p.node_since(start, Operand, value)?;
    Ok(false)
}

pub(super) fn value(p: &mut Parser) -> Parsed {
    match p.current() {
        // `%x =` starts the next instruction: this one is unfinished.
        Local | Global if p.nth(1) == Equals => return p.fail(Expected::Value),
        Local => p.leaf(LocalReference, Local),
        Global => p.leaf(GlobalReference, Global),
        kind @ (Integer | Float) => p.leaf(Literal, kind),
        Bang | MetadataId | MetadataName => return metadata::any(p),
        LeftBracket => return p.node(ArrayConstant, |p| p.list(LeftBracket, RightBracket, typed)),
        LeftBrace => return p.node(StructConstant, |p| p.list(LeftBrace, RightBrace, typed)),
        LeftAngle if p.nth(1) == LeftBrace => return p.node(StructConstant, packed_struct),
        LeftAngle => return p.node(VectorConstant, |p| p.list(LeftAngle, RightAngle, typed)),
        _ if p.class() == Some(Class::Constant) => p.leaf(Literal, ConstantName),
        _ if at_expression(p) => return p.node(ConstantExpression, expression),
        _ => return keyword_constant(p),
    }
    Ok(())
}

/// `<{ TYPE VALUE, … }>`
fn packed_struct(p: &mut Parser) -> Parsed {
    p.bump();
    p.list(LeftBrace, RightBrace, typed)?;
    p.expect(RightAngle)
}

/// `c STRING | splat (TYPE VALUE) | blockaddress(…) | no_cfi @F | ptrauth(…) | asm …`
fn keyword_constant(p: &mut Parser) -> Parsed {
    let is_string = matches!(p.nth(1), Quoted | UnclosedQuote);
    let found = is_string && clause(p, StringConstant, &["c"], |p| p.expect(Quoted))?
        || clause(p, SplatConstant, &["splat"], |p| parenthesized(p, typed))?
        || clause(p, BlockAddress, &["blockaddress"], |p| parenthesized(p, function_and_block))?
        || clause(p, WrappedPointer, &["dso_local_equivalent", "no_cfi"], untyped)?
        || clause(p, WrappedPointer, &["ptrauth"], |p| p.list(LeftParen, RightParen, typed))?
        || clause(p, InlineAsm, &["asm"], inline_asm)?;
    if found { Ok(()) } else { p.fail(Expected::Value) }
}

/// `@FUNCTION, %BLOCK`
pub(super) fn function_and_block(p: &mut Parser) -> Parsed {
    p.expect(Global)?;
    p.expect(Comma)?;
    p.expect(Local)
}

/// `{FLAG} STRING, STRING`
fn inline_asm(p: &mut Parser) -> Parsed {
    while p.eat_as(Keyword, ASM_FLAGS) {}
    p.expect(Quoted)?;
    p.expect(Comma)?;
    p.expect(Quoted)
}

/// Tells a constant expression from the next instruction by its parenthesis.
pub(super) fn at_expression(p: &Parser) -> bool {
    let Some(Class::Opcode(opcode)) = p.class() else { return false };
    let is_modifier = |&ahead: &usize| {
        let word = p.nth_text(ahead);
        language::Flag::named(word).is_some()
            || word == "inrange"
            || instructions::predicates(opcode).contains(&word)
    };
    (1..).find(|ahead| !is_modifier(ahead)).is_some_and(|ahead| p.nth(ahead) == LeftParen)
}

/// `OPCODE {FLAG} [PREDICATE] [inrange(N, N)] ([TYPE,] TYPE VALUE, … [to TYPE])`
fn expression(p: &mut Parser) -> Parsed {
    let Some(Class::Opcode(opcode)) = p.class() else { return p.fail(Expected::Value) };
    if !opcode.is_constant() {
        p.old(OldForm::ConstantExpression);
    }
    instructions::opcode_and_flags(p, opcode)?;
    clause(p, InRange, &["inrange"], |p| parenthesized(p, attributes::integer_pair))?;
    parenthesized(p, |p| {
        if opcode != Opcode::GetElementPtr || explicit_type(p, OldForm::AddressWithoutType)? {
            typed(p)?;
        }
        while p.eat(Comma) {
            if p.word() == "inrange" {
                p.old(OldForm::InRangeIndex);
                p.leaf(InRange, Keyword);
            }
            if !p.eat(Integer) {
                typed(p)?;
            }
        }
        if opcode.family() == language::Family::Cast {
            instructions::destination(p)
        } else {
            Ok(())
        }
    })
}
