//! Finds a word's entry in the tables of the language. One word can mean several things.

use syntax::language::metadata::{ATTACHMENTS, NodeClass, RECORDS};
use syntax::language::{self, Flag, Opcode, Term, terms};
use syntax::{SyntaxKind, SyntaxToken, TokenExt, ast};

pub(super) fn term(token: &SyntaxToken) -> Option<Term> {
    let (word, parent) = (token.text(), token.parent()?);
    let opcode = token.parent_as::<ast::Operation>().and_then(|operation| operation.opcode());
    let tables: &[&[Term]] = match token.kind() {
        SyntaxKind::Opcode => return Some(opcode?.term()),
        SyntaxKind::Flag => return Some(Flag::named(word)?.term(opcode?)),
        SyntaxKind::AttributeName => return Some(language::attribute(word)?.term()),
        SyntaxKind::Enumerator if parent.kind() == SyntaxKind::Attribute => {
            return Some(token.parent_as::<ast::Attribute>()?.info()?.term());
        }
        SyntaxKind::Quoted if parent.kind() == SyntaxKind::Attribute => {
            return Term::find(language::STRING_ATTRIBUTES, parent.first_token()?.text());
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
        SyntaxKind::TypeName if word.starts_with('b') && word != "bfloat" => {
            return Some(language::BYTE_TYPE);
        }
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
