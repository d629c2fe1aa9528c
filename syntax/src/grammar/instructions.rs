//! Instructions, other than calls.

use super::{
    address_space, alignment, calls, clause, definition, metadata, parenthesized, types, unknown,
    values,
};
use crate::SyntaxKind::{self, *};
use crate::language::{self, Class, Family, Opcode};
use crate::parser::{Parsed, Parser};
use crate::{Expected, OldForm};

/// `[%NAME =] [tail] OPCODE {FLAG} OPERANDS {, !KIND NODE}`. The opcode is `found` even if the rest fails.
pub(super) fn instruction(p: &mut Parser, found: &mut Option<Opcode>) -> Parsed {
    if p.at(Local) {
        definition(p)?;
    }
    if p.eat_as(Flag, &["tail", "musttail", "notail"]) && p.word() != "call" {
        return p.fail(Expected::OneOf(&["call"]));
    }
    let Some(Class::Opcode(opcode)) = p.class() else { return p.fail(Expected::Instruction) };
    *found = Some(opcode);
    opcode_and_flags(p, opcode)?;
    operands(p, opcode)?;
    while p.eat(Comma) {
        if !(accesses_memory(opcode) && (alignment(p)? || address_space(p)?)) {
            metadata::attachment(p)?;
        }
    }
    Ok(())
}

/// `OPCODE {FLAG} [PREDICATE]`
pub(super) fn opcode_and_flags(p: &mut Parser, opcode: Opcode) -> Parsed {
    p.bump_as(SyntaxKind::Opcode);
    while flag(p, opcode)? {}
    match predicates(opcode) {
        [] => Ok(()),
        predicates => p.expect_as(Predicate, predicates),
    }
}

/// `[FLAG]`
fn flag(p: &mut Parser, opcode: Opcode) -> Parsed<bool> {
    match language::Flag::named(p.word()) {
        Some(flag) if opcode.flags().contains(&flag) => p.bump_as(Flag),
        _ if opcode.is_call() || opcode.is_terminator() || opcode == Opcode::Fence => {
            return Ok(false);
        }
        _ => {
            let words = predicates(opcode);
            let fits = |p: &Parser, ahead| match words {
                [] => unknown::leads_to_type(p, ahead),
                _ => !words.contains(&p.word()) && words.contains(&p.nth_text(ahead)),
            };
            let expected = if words.is_empty() { Expected::Type } else { Expected::OneOf(words) };
            return unknown::word(p, expected, fits);
        }
    }
    Ok(true)
}

pub(super) fn predicates(opcode: Opcode) -> &'static [&'static str] {
    match opcode {
        Opcode::ICmp => language::INTEGER_PREDICATES,
        Opcode::FCmp => language::FLOAT_PREDICATES,
        Opcode::AtomicRmw => language::ATOMIC_OPERATIONS,
        _ => &[],
    }
}

fn accesses_memory(opcode: Opcode) -> bool {
    use language::Opcode::*;
    matches!(opcode, Alloca | Load | Store | CmpXchg | AtomicRmw)
}

fn operands(p: &mut Parser, opcode: Opcode) -> Parsed {
    use language::Opcode::*;
    match opcode {
        Unreachable => Ok(()),
        Ret => ret(p),
        Br => branch(p),
        Switch => switch(p),
        IndirectBr => indirect_branch(p),
        Call | Invoke | CallBr => calls::call(p, opcode),
        CatchSwitch => calls::catch_switch(p),
        CatchRet => calls::catch_return(p),
        CleanupRet => calls::cleanup_return(p),
        CatchPad | CleanupPad => calls::pad(p),
        LandingPad => calls::landing_pad(p),
        Resume | FNeg | Freeze => values::typed(p),
        ExtractElement => typed(p, 2),
        Select | InsertElement | ShuffleVector | BitInsert => typed(p, 3),
        BitExtract => types::any(p).and_then(|()| p.expect(Comma)).and_then(|()| typed(p, 2)),
        ExtractValue => aggregate(p, 1),
        InsertValue => aggregate(p, 2),
        Phi => phi(p),
        VaArg => variadic_argument(p),
        Alloca => alloca(p),
        GetElementPtr => address(p),
        Load => load(p),
        Store | AtomicRmw => typed(p, 2).and_then(|()| memory_ordering(p).map(drop)),
        CmpXchg => compare_exchange(p),
        Fence => required_ordering(p),
        _ if opcode.family() == Family::Cast => values::typed(p).and_then(|()| destination(p)),
        _ => binary(p),
    }
}

/// `TYPE VALUE, …`, exactly `count` times.
fn typed(p: &mut Parser, count: usize) -> Parsed {
    values::typed(p)?;
    (1..count).try_for_each(|_| p.expect(Comma).and_then(|()| values::typed(p)))
}

/// Takes a comma that leads to another operand, and not to a trailing clause.
fn eat_operand_comma(p: &mut Parser) -> bool {
    p.nth(1) != MetadataName && !matches!(p.nth_text(1), "align" | "addrspace") && p.eat(Comma)
}

/// `TYPE VALUE, VALUE`
fn binary(p: &mut Parser) -> Parsed {
    values::typed(p)?;
    p.expect(Comma)?;
    values::untyped(p)
}

/// `to TYPE`
pub(super) fn destination(p: &mut Parser) -> Parsed {
    p.expect_keyword(&["to"])?;
    types::any(p)
}

/// `ret (void | TYPE VALUE)`
fn ret(p: &mut Parser) -> Parsed {
    if p.word() == "void" && p.nth(1) != LeftParen { types::any(p) } else { values::typed(p) }
}

/// `br (label BLOCK | i1 VALUE, label BLOCK, label BLOCK)`
fn branch(p: &mut Parser) -> Parsed {
    typed(p, if p.word() == "label" { 1 } else { 3 })
}

/// `switch TYPE VALUE, label BLOCK [ {TYPE VALUE, label BLOCK} ]`
fn switch(p: &mut Parser) -> Parsed {
    typed(p, 2)?;
    p.expect(LeftBracket)?;
    while types::at_start(p) {
        p.node(Case, |p| typed(p, 2))?;
    }
    p.expect(RightBracket)
}

/// `indirectbr TYPE VALUE, [label BLOCK, …]`
fn indirect_branch(p: &mut Parser) -> Parsed {
    values::typed(p)?;
    p.expect(Comma)?;
    p.list(LeftBracket, RightBracket, values::typed)
}

/// `(extractvalue TYPE VALUE | insertvalue TYPE VALUE, TYPE VALUE), N {, N}`
fn aggregate(p: &mut Parser, operands: usize) -> Parsed {
    typed(p, operands)?;
    p.expect(Comma)?;
    p.expect(Integer)?;
    while eat_operand_comma(p) {
        p.expect(Integer)?;
    }
    Ok(())
}

/// `phi TYPE [VALUE, BLOCK], …`
fn phi(p: &mut Parser) -> Parsed {
    types::any(p)?;
    let mut more = p.at(LeftBracket);
    while more {
        p.node(Incoming, |p| {
            p.expect(LeftBracket)?;
            values::untyped(p)?;
            p.expect(Comma)?;
            values::untyped(p)?;
            p.expect(RightBracket)
        })?;
        more = eat_operand_comma(p);
    }
    if p.at(LeftBracket) { p.expect(Comma) } else { Ok(()) }
}

/// `va_arg TYPE VALUE, TYPE`
fn variadic_argument(p: &mut Parser) -> Parsed {
    values::typed(p)?;
    p.expect(Comma)?;
    types::any(p)
}

/// `alloca TYPE [, TYPE COUNT]`
fn alloca(p: &mut Parser) -> Parsed {
    types::any(p)?;
    if eat_operand_comma(p) { values::typed(p) } else { Ok(()) }
}

/// `getelementptr TYPE, TYPE POINTER {, TYPE INDEX}`
fn address(p: &mut Parser) -> Parsed {
    if values::explicit_type(p, OldForm::AddressWithoutType)? {
        values::typed(p)?;
    }
    while eat_operand_comma(p) {
        values::typed(p)?;
    }
    Ok(())
}

/// `load TYPE, TYPE POINTER [ORDERING]`
fn load(p: &mut Parser) -> Parsed {
    if values::explicit_type(p, OldForm::LoadWithoutType)? {
        values::typed(p)?;
    }
    memory_ordering(p).map(drop)
}

/// `cmpxchg TYPE POINTER, TYPE VALUE, TYPE VALUE ORDERING ORDERING`
fn compare_exchange(p: &mut Parser) -> Parsed {
    typed(p, 3)?;
    let start = p.checkpoint();
    required_ordering(p)?;
    if !p.eat_as(Ordering, language::ORDERINGS) {
        p.old_since(start, OldForm::SingleOrdering);
    }
    Ok(())
}

fn required_ordering(p: &mut Parser) -> Parsed {
    if memory_ordering(p)? { Ok(()) } else { p.fail(Expected::OneOf(language::ORDERINGS)) }
}

/// `[syncscope(STRING)] [ORDERING]`
fn memory_ordering(p: &mut Parser) -> Parsed<bool> {
    if p.word() == "singlethread" {
        p.note_retired();
        p.leaf(SyncScope, Keyword);
    }
    clause(p, SyncScope, &["syncscope"], |p| parenthesized(p, |p| p.expect(Quoted)))?;
    Ok(p.eat_as(Ordering, language::ORDERINGS))
}
