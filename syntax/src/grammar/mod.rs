//! The grammar, one file per family.
//!
//! It is a little wider than LLVM's: it takes attributes in any place and order, and leaves such
//! rules to the verifiers. A production stops at its first error, and the enclosing instruction or
//! item skips to where the next one starts.

mod attributes;
mod calls;
mod functions;
mod globals;
mod instructions;
mod items;
mod metadata;
mod summaries;
mod types;
mod unknown;
mod values;

use crate::SyntaxKind::{self, *};
use crate::flat::Tree;
use crate::parser::{Parsed, Parser};

/// Parses one [`crate::Piece`]. Any text gives a tree.
pub fn parse(text: &str) -> Tree<'_> {
    Parser::run(text, items::item)
}

/// `NAME =`
fn definition(p: &mut Parser) -> Parsed {
    p.leaf(Name, p.current());
    p.expect(Equals)
}

/// `( INSIDE )`
fn parenthesized(p: &mut Parser, inside: impl FnOnce(&mut Parser) -> Parsed) -> Parsed {
    p.expect(LeftParen)?;
    inside(p)?;
    p.expect(RightParen)
}

/// `KEYWORD REST` as a node of `kind`, if the keyword is there.
fn clause(
    p: &mut Parser,
    kind: SyntaxKind,
    keywords: &[&str],
    rest: impl FnOnce(&mut Parser) -> Parsed,
) -> Parsed<bool> {
    if !keywords.contains(&p.word()) {
        return Ok(false);
    }
    p.node(kind, |p| {
        p.bump_as(Keyword);
        rest(p)
    })?;
    Ok(true)
}

/// `[align N]`
fn alignment(p: &mut Parser) -> Parsed<bool> {
    clause(p, Alignment, &["align"], |p| p.expect(Integer))
}

/// `[addrspace(N | "NAME")]`
fn address_space(p: &mut Parser) -> Parsed<bool> {
    clause(p, AddressSpace, &["addrspace"], |p| {
        parenthesized(p, |p| if p.eat(Quoted) { Ok(()) } else { p.expect(Integer) })
    })
}
