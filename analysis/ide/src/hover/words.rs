//! Finds a word's entry in the tables of the language. One word can mean several things.

use syntax::SyntaxKind;
use syntax::flat::{self, Node};
use syntax::language::metadata::{ATTACHMENTS, NodeClass, RECORDS};
use syntax::language::{self, Flag, Opcode, Term, terms};

/// `path` leads to the token.
pub(super) fn term(path: &[Node]) -> Option<Term> {
    let [.., parent, token] = *path else { return None };
    let (word, opcode) = (token.text(), flat::Operation(parent).opcode());
    let tables: &[&[Term]] = match token.kind() {
        SyntaxKind::Opcode => return Some(opcode?.term()),
        SyntaxKind::Flag => return Some(Flag::named(word)?.term(opcode?)),
        SyntaxKind::AttributeName => return Some(language::attribute(word)?.term()),
        SyntaxKind::Enumerator if parent.kind() == SyntaxKind::Attribute => {
            return Some(
                language::attribute(parent.child(SyntaxKind::AttributeName)?.text())?.term(),
            );
        }
        SyntaxKind::Quoted if parent.kind() == SyntaxKind::Attribute => {
            return Term::find(language::STRING_ATTRIBUTES, parent.children().next()?.text());
        }
        SyntaxKind::MetadataName if parent.kind() == SyntaxKind::SpecializedNode => {
            return Some(NodeClass::named(word)?.term);
        }
        SyntaxKind::MetadataName => &[ATTACHMENTS],
        SyntaxKind::RecordName => &[RECORDS],
        SyntaxKind::Predicate if opcode == Some(Opcode::ICmp) => &[terms::INTEGER_PREDICATES],
        SyntaxKind::Predicate if opcode == Some(Opcode::FCmp) => &[terms::FLOAT_PREDICATES],
        SyntaxKind::Predicate => &[terms::ATOMIC_OPERATIONS],
        SyntaxKind::Ordering => &[terms::ORDERINGS],
        SyntaxKind::Linkage => &[terms::LINKAGES, terms::SYMBOL_PROPERTIES],
        SyntaxKind::Convention => {
            let is_numbered = word.trim_end_matches(|digit: char| digit.is_ascii_digit()) == "cc";
            return Term::find(terms::CONVENTIONS, if is_numbered { "cc" } else { word });
        }
        SyntaxKind::TypeName if word.starts_with('i') => return Some(language::INTEGER_TYPE),
        SyntaxKind::TypeName => &[terms::TYPES, &[language::TARGET_TYPE]],
        SyntaxKind::ConstantName => &[terms::CONSTANTS],
        SyntaxKind::Keyword if parent.kind() == SyntaxKind::InlineAsm => {
            &[terms::ASM_FLAGS, terms::KEYWORDS]
        }
        SyntaxKind::Keyword => &[
            terms::KEYWORDS,
            terms::ITEM_KEYWORDS,
            terms::COMDAT_KINDS,
            terms::THREAD_MODELS,
            terms::SANITIZER_FLAGS,
        ],
        // On a line that is still being written, the parser has not said what the word is.
        SyntaxKind::Word => {
            return Opcode::named(word)
                .map(Opcode::term)
                .or_else(|| Some(language::attribute(word)?.term()));
        }
        _ => &[],
    };
    tables.iter().find_map(|table| Term::find(table, word))
}
