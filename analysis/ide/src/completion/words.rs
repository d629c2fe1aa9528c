//! Opcodes, flags, attributes and keywords.

use syntax::SyntaxKind;
use syntax::flat::{self, Node};
use syntax::language::{self, Argument, AttributeInfo, Flag, Opcode, Term, terms};

use super::{Kind, Offers, Rank, SIGILS};
use crate::statement::Stem;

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

pub(super) fn offer(offers: &mut Offers, stem: &Stem) {
    if offers.typed.starts_with(SIGILS) {
        return;
    }
    opcodes(offers, stem);
    modifiers(offers, stem);
    attributes(offers, stem);
    for (table, kind) in KEYWORDS {
        for &term in table {
            if offers.wants(term.word)
                && stem.probe(term.word, kind, |path| is_in_place(path).then_some(())).is_some()
            {
                offers.term(
                    term,
                    Kind::Keyword,
                    Rank::Usual,
                    keyword_snippet(term.word).map(String::from),
                );
            }
        }
    }
    if stem.takes("ccc", SyntaxKind::Convention) {
        terms::CONVENTIONS
            .iter()
            .for_each(|&term| offers.term(term, Kind::Keyword, Rank::Rare, None));
    }
}

/// The parser takes a linkage, or assembly, in more places than LLVM does.
fn is_in_place(path: &[Node]) -> bool {
    let [.., parent, token] = *path else { return false };
    match (parent.kind(), token.kind()) {
        (SyntaxKind::Function, SyntaxKind::Linkage) => {
            parent.child(SyntaxKind::ParameterList).is_some()
                == token.text().ends_with("unnamed_addr")
        }
        (SyntaxKind::InlineAsm, _) => {
            let owner = path.iter().rev().nth(3).and_then(|&owner| flat::Operation(owner).opcode());
            owner.is_some_and(Opcode::is_call)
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

/// After `%x =`, only those that can have a result.
fn opcodes(offers: &mut Offers, stem: &Stem) {
    use Opcode::*;
    let is_named = |path: &[Node]| Some(path.iter().rev().nth(1)?.name().is_some());
    let Some(is_named) = stem.probe("call", SyntaxKind::Opcode, is_named) else { return };
    let only_calls = !stem.takes("add", SyntaxKind::Opcode);
    for &opcode in Opcode::ALL.iter().filter(|&&opcode| !only_calls || opcode == Call) {
        let may_lack_result = opcode.is_terminator() || matches!(opcode, Store | Fence | Call);
        let rank = match (is_named, may_lack_result) {
            (true, true) if !opcode.is_call() && opcode != CatchSwitch => continue,
            (false, false) => Rank::Rare,
            _ => Rank::Fitting,
        };
        let operands = match (opcode, offers.context.item.function()) {
            (Ret, Some(function)) if function.signature.result == ir::Type::Void => "void".into(),
            (Ret, Some(function)) => {
                format!("{} $1", super::literally(&function.signature.result.to_string()))
            }
            _ if is_named => opcode.operands().replace("{1:void}", "{1:i32}"),
            _ => opcode.operands().into(),
        };
        let snippet = format!("{} {operands}", opcode.name());
        offers.term(opcode.term(), Kind::Opcode, rank, Some(snippet.trim_end().into()));
    }
}

/// Flags that are not there yet, and predicates.
fn modifiers(offers: &mut Offers, stem: &Stem) {
    for &flag in Flag::ALL {
        let opcode = stem.probe(flag.name(), SyntaxKind::Flag, |path| {
            let operation = flat::Operation(*path.iter().rev().nth(1)?);
            let is_new = operation.flags().filter(|&other| other == flag).count() == 1;
            is_new.then(|| operation.opcode().unwrap_or(Opcode::Call))
        });
        if let Some(opcode) = opcode {
            offers.term(flag.term(opcode), Kind::Keyword, Rank::Usual, None);
        }
    }
    for table in [terms::INTEGER_PREDICATES, terms::FLOAT_PREDICATES, terms::ATOMIC_OPERATIONS] {
        // Each table starts with a word that the others lack.
        if stem.takes(table[0].word, SyntaxKind::Predicate) {
            table.iter().for_each(|&term| offers.term(term, Kind::Keyword, Rank::Fitting, None));
        }
    }
}

fn attributes(offers: &mut Offers, stem: &Stem) {
    let allowed = stem.probe("noundef", SyntaxKind::AttributeName, |path| {
        let owner = *path.iter().rev().nth(2)?;
        Some(language::ATTRIBUTES.iter().filter(|info| suits(info, owner)).collect::<Vec<_>>())
    });
    for info in allowed.into_iter().flatten() {
        let argument = match info.argument {
            Argument::None | Argument::OptionalList => "",
            Argument::Alignment if info.name == "align" => " ${1:8}",
            Argument::Range => "(${1:i32} ${2:0}, $3)",
            Argument::Alignment | Argument::Type | Argument::List => "($1)",
        };
        let snippet = (!argument.is_empty()).then(|| format!("{}{argument}", info.name));
        offers.term(info.term(), Kind::Attribute, Rank::Rare, snippet);
    }
    let is_of_function = |path: &[Node]| {
        let cold = language::attribute("cold")?;
        may_stand(cold, *path.iter().rev().nth(2)?).then_some(())
    };
    if stem.probe("noundef", SyntaxKind::AttributeName, is_of_function).is_some() {
        for &term in language::STRING_ATTRIBUTES {
            offers.term(term, Kind::Attribute, Rank::Rare, None);
        }
    }
    let words = stem.probe("word", SyntaxKind::Enumerator, |path| {
        Some(
            language::attribute(
                path.iter().rev().nth(1)?.child(SyntaxKind::AttributeName)?.text(),
            )?
            .argument_words(),
        )
    });
    for word in words.into_iter().flatten() {
        offers.add(word, Kind::Constant, Rank::Fitting);
    }
}

/// `owner` ends with the attribute that was tried.
fn suits(info: &AttributeInfo, owner: Node) -> bool {
    let start =
        owner.all::<flat::Type>().last().map_or(owner.range().start(), |ty| ty.range().end());
    let earlier =
        |other: &Node| start <= other.range().start() && other.range().end() < owner.range().end();
    let is_there = owner
        .children_of(SyntaxKind::Attribute)
        .filter(earlier)
        .any(|other| other.has_word(info.name));
    may_stand(info, owner) && !is_there && !info.is_superseded()
}

fn may_stand(info: &AttributeInfo, owner: Node) -> bool {
    let ty = owner.all::<flat::Type>().last();
    match owner.kind() {
        SyntaxKind::Parameter | SyntaxKind::Operand => {
            let is_pointer = |ty: flat::Type| {
                matches!(ty.kind(), SyntaxKind::PointerType | SyntaxKind::TypedPointerType)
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
