//! Parses only the start of an item, so that the size of its body or its value costs nothing.

use crate::SyntaxKind::{Global, LeftAngle, LeftBrace, LeftBracket, LeftParen, MetadataId};
use crate::flat::Tree;
use crate::lexer::significant;
use crate::{TextRange, Token, parse};

/// Parses an item as far as it takes to know its kind, its name and the words before its value.
///
/// A function is cut after its name, and anything else after the bracket that opens its value.
/// The nodes around the cut are broken, so the tree's problems mean nothing.
pub fn parse_head(text: &str) -> Tree<'_> {
    let mut tokens = significant(text);
    let Some(first) = tokens.next() else { return parse(text) };
    let is_function = matches!(&text[first.range], "define" | "declare");
    let is_last = |token: &Token| match token.kind {
        Global => is_function,
        LeftBrace | LeftBracket | LeftAngle => !is_function,
        LeftParen => first.kind == MetadataId,
        _ => false,
    };
    parse(tokens.find(is_last).map_or(text, |last| &text[TextRange::up_to(last.range.end())]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_has_the_kind_and_the_name_of_the_whole() {
        for (head, rest) in [
            ("; @no\ndefine internal { i8, i8 } @f", "() {\n  unreachable\n}"),
            ("@g = thread_local(localexec) addrspace(1) constant [", "1 x i8] c\"a\""),
            ("@a = alias [", "1 x i8], ptr @g"),
            ("%t = type <", "{ i8 }>"),
            ("!0 = distinct !DIFile(", "filename: \"a\")"),
            ("attributes #0 = {", " cold }"),
        ] {
            let text = format!("{head}{rest}");
            let (short, whole) = (parse_head(&text), parse(&text));
            assert_eq!(short.root().text(), head);
            let [short, whole] = [&short, &whole].map(|tree| tree.entity().unwrap());
            assert_eq!(short.kind(), whole.kind());
            assert_eq!(short.name().unwrap().text(), whole.name().unwrap().text());
        }
    }
}
