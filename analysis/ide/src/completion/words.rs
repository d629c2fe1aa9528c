//! Opcodes, flags, attributes and keywords.

use syntax::ast::{self, AstNode};
use syntax::language::{self, Argument, AttributeInfo, Flag, Opcode, Term, terms};
use syntax::{NodeExt, SyntaxKind, SyntaxNode, SyntaxToken, TokenExt};

use super::{CandidateKind, Collector, Rank, SIGILS};
use crate::prefix::StatementPrefix;

const KEYWORDS: [(&[Term], SyntaxKind); 9] = [
    (terms::ITEM_KEYWORDS, SyntaxKind::Keyword),
    (terms::KEYWORDS, SyntaxKind::Keyword),
    (terms::COMDAT_KINDS, SyntaxKind::Keyword),
    (terms::THREAD_MODELS, SyntaxKind::Keyword),
    (terms::ASM_FLAGS, SyntaxKind::Keyword),
    (terms::SANITIZER_FLAGS, SyntaxKind::Keyword),
    (terms::ORDERINGS, SyntaxKind::Ordering),
    (terms::LINKAGES, SyntaxKind::Linkage),
    (terms::SYMBOL_PROPERTIES, SyntaxKind::Linkage),
];

pub(super) fn complete(collector: &mut Collector, prefix: &StatementPrefix) {
    if collector.typed.starts_with(SIGILS) {
        return;
    }
    opcodes(collector, prefix);
    modifiers(collector, prefix);
    attributes(collector, prefix);
    attribute_arguments(collector, prefix);
    for (table, kind) in KEYWORDS {
        for &term in table {
            if collector.wants(term.word)
                && prefix.probe(term.word, kind).is_some_and(|word| is_in_place(&word))
            {
                collector.term(
                    term,
                    CandidateKind::Keyword,
                    Rank::Usual,
                    keyword_snippet(term.word).map(String::from),
                );
            }
        }
    }
    if prefix.takes("ccc", SyntaxKind::Convention) {
        terms::CONVENTIONS
            .iter()
            .for_each(|&term| collector.term(term, CandidateKind::Keyword, Rank::Rare, None));
    }
}

/// Whether LLVM takes a keyword here. The parser takes a linkage, or assembly, in more places.
fn is_in_place(token: &SyntaxToken) -> bool {
    let Some(parent) = token.parent() else { return false };
    match (parent.kind(), token.kind()) {
        (SyntaxKind::Function, SyntaxKind::Linkage) => {
            parent.child(SyntaxKind::ParameterList).is_some()
                == token.text().ends_with("unnamed_addr")
        }
        (SyntaxKind::InlineAsm, _) => {
            let owner = parent.ancestors().nth(2).and_then(ast::Operation::cast);
            owner.and_then(|owner| owner.opcode()).is_some_and(Opcode::is_call)
        }
        _ => true,
    }
}

fn keyword_snippet(word: &str) -> Option<&'static str> {
    Some(match word {
        "define" => "define ${1:void} @${2:name}($3) {\nentry:\n  ${0:ret void}\n}",
        "declare" => "declare ${1:void} @${2:name}($3)",
        "attributes" => "attributes #${1:0} = { $0 }",
        "align" => "align ${1:8}",
        "addrspace" => "addrspace(${1:1})",
        "splat" => "splat (${1:i32} $2)",
        "blockaddress" => "blockaddress($1, $2)",
        "syncscope" => "syncscope(\"${1:singlethread}\")",
        _ => return None,
    })
}

/// Adds opcodes: after `%x =`, only those that can have a result.
fn opcodes(collector: &mut Collector, prefix: &StatementPrefix) {
    use Opcode::*;
    let Some(call) = prefix.probe("call", SyntaxKind::Opcode) else { return };
    let is_named = call.parent().is_some_and(|instruction| instruction.name().is_some());
    let only_calls = !prefix.takes("add", SyntaxKind::Opcode);
    for &opcode in Opcode::ALL.iter().filter(|&&opcode| !only_calls || opcode == Call) {
        let may_lack_result = opcode.is_terminator() || matches!(opcode, Store | Fence | Call);
        let rank = match (is_named, may_lack_result) {
            (true, true) if !opcode.is_call() && opcode != CatchSwitch => continue,
            (false, false) => Rank::Rare,
            _ => Rank::Fitting,
        };
        let operands = match (opcode, collector.context.item.function()) {
            (Ret, Some(function)) if function.signature.result == ir::Type::Void => "void".into(),
            (Ret, Some(function)) => {
                format!("{} $1", super::escape_snippet(&function.signature.result.to_string()))
            }
            _ if is_named => opcode.operands().replace("{1:void}", "{1:i32}"),
            _ => opcode.operands().into(),
        };
        let snippet = format!("{} {operands}", opcode.name());
        collector.term(opcode.term(), CandidateKind::Opcode, rank, Some(snippet.trim_end().into()));
    }
}

/// Adds the flags that are not there yet, and predicates.
fn modifiers(collector: &mut Collector, prefix: &StatementPrefix) {
    for &flag in Flag::ALL {
        let opcode = prefix.probe(flag.name(), SyntaxKind::Flag).and_then(|token| {
            let operation = token.parent_as::<ast::Operation>()?;
            let is_new = operation.flag_tokens(flag).count() == 1;
            is_new.then(|| operation.opcode().unwrap_or(Opcode::Call))
        });
        if let Some(opcode) = opcode {
            collector.term(flag.term(opcode), CandidateKind::Keyword, Rank::Usual, None);
        }
    }
    for table in [terms::INTEGER_PREDICATES, terms::FLOAT_PREDICATES, terms::ATOMIC_OPERATIONS] {
        // Each table starts with a word that the others lack.
        if prefix.takes(table[0].word, SyntaxKind::Predicate) {
            table.iter().for_each(|&term| {
                collector.term(term, CandidateKind::Keyword, Rank::Fitting, None)
            });
        }
    }
}

fn attributes(collector: &mut Collector, prefix: &StatementPrefix) {
    let tried = prefix.probe("noundef", SyntaxKind::AttributeName);
    let Some(owner) = tried.and_then(|name| name.parent()?.parent()) else { return };
    for info in language::ATTRIBUTES.iter().filter(|info| suits(info, &owner)) {
        let argument = match info.argument {
            Argument::None | Argument::OptionalList => "",
            Argument::Alignment if info.name == "align" => " ${1:8}",
            Argument::Range => "(${1:i32} ${2:0}, $3)",
            Argument::Alignment | Argument::Type | Argument::List => "($1)",
        };
        let snippet = (!argument.is_empty()).then(|| format!("{}{argument}", info.name));
        collector.term(info.term(), CandidateKind::Attribute, Rank::Rare, snippet);
    }
    if language::attribute("cold").is_some_and(|of_function| may_stand(of_function, &owner)) {
        for &term in language::STRING_ATTRIBUTES {
            collector.term(term, CandidateKind::Attribute, Rank::Rare, None);
        }
    }
}

/// Adds the words that can stand between an attribute's parentheses.
fn attribute_arguments(collector: &mut Collector, prefix: &StatementPrefix) {
    let tried = prefix.probe("word", SyntaxKind::Enumerator);
    let info = tried.and_then(|word| word.parent_as::<ast::Attribute>()?.info());
    for word in info.into_iter().flat_map(AttributeInfo::argument_words) {
        collector.add(word, CandidateKind::Constant, Rank::Fitting);
    }
}

/// Whether an attribute is worth adding to `owner`, which ends with the attribute that was tried.
fn suits(info: &AttributeInfo, owner: &SyntaxNode) -> bool {
    let earlier = std::iter::successors(owner.last_child(), SyntaxNode::prev_sibling).skip(1);
    let mut since_type = earlier.take_while(|node| !node.kind().is_type());
    let is_there = since_type
        .any(|node| ast::Attribute::cast(node).is_some_and(|other| other.info() == Some(info)));
    may_stand(info, owner) && !is_there && !info.is_superseded()
}

fn may_stand(info: &AttributeInfo, owner: &SyntaxNode) -> bool {
    let ty = owner.all::<ast::Type>().last();
    match owner.kind() {
        SyntaxKind::Parameter | SyntaxKind::Operand => {
            let is_pointer = |ty: ast::Type| {
                matches!(ty.syntax().kind(), SyntaxKind::PointerType | SyntaxKind::TypedPointerType)
            };
            info.places.parameter && (!info.needs_pointer() || ty.is_some_and(is_pointer))
        }
        SyntaxKind::Function | SyntaxKind::Instruction if ty.is_none() => info.places.result,
        SyntaxKind::Function | SyntaxKind::Instruction | SyntaxKind::AttributeGroup => {
            info.places.function
        }
        _ => false,
    }
}
