//! What a file defines, read from the starts of its lines. This costs far less than analysing it.

use analyses::demangle::demangle;
use document::{Document, Encoding, Module, PlacedItem, Position};
use ir::{Entity, Key, Namespace};
use syntax::SyntaxKind;

use crate::outline::Kind;

/// A function with a body, a global with a value, or a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub key: Key,
    /// As written, with its sigil.
    pub name: Box<str>,
    pub demangled: Option<Box<str>>,
    pub kind: Kind,
    /// A declaration in another module can stand for it.
    pub is_exported: bool,
    /// Of the name.
    pub start: Position,
}

pub fn definitions(text: &str, encoding: Encoding) -> Vec<Definition> {
    let lines = syntax::lines::split(text).zip(0..);
    lines.filter_map(|(line, number)| definition(line, number, encoding)).collect()
}

/// Of a text that is analysed already. It is not copied.
pub fn of_document(document: &Document, encoding: Encoding) -> Vec<Definition> {
    let items = document.modules().flat_map(Module::items);
    let named =
        items.filter(|item| item.entity.symbol().is_some() || matches!(item.entity, Entity::Type));
    let of_item = |item: PlacedItem| {
        let line = item.lines_around(item.definition?.range);
        definition(&item.text()[line], document.line_of(item.start + line.start()), encoding)
    };
    named.filter_map(of_item).collect()
}

fn definition(line: &str, number: u32, encoding: Encoding) -> Option<Definition> {
    let code = line.trim_start();
    let is_function = code.starts_with("define");
    let is_type = code.starts_with('%') && code.contains("type");
    if !(is_function || is_type || code.starts_with('@')) {
        return None;
    }
    let (mut name, mut is_exported, mut kind) = (None, true, None);
    for token in syntax::tokens(line) {
        match (token.kind, &line[token.range]) {
            (SyntaxKind::Global, _) if is_function => {
                (name, kind) = (Some(token), Some(Kind::Function))
            }
            (SyntaxKind::Global | SyntaxKind::Local, _) if !is_function => {
                name = name.or(Some(token))
            }
            (SyntaxKind::Word, "internal" | "private") => is_exported = false,
            (SyntaxKind::Word, "external" | "extern_weak") if !is_function => return None,
            (SyntaxKind::Word, "type") => kind = Some(Kind::Type),
            (SyntaxKind::Word, "constant") => kind = Some(Kind::Constant),
            (SyntaxKind::Word, "global" | "alias" | "ifunc") => kind = Some(Kind::Variable),
            _ => {}
        }
        if kind.is_some() {
            break;
        }
    }
    let (range, kind) = (name?.range, kind?);
    let name = &line[range];
    let key =
        Key::of_token(if kind == Kind::Type { Namespace::Type } else { Namespace::Global }, name);
    let start = Position { line: number, column: encoding.length(&line[..range.start().into()]) };
    let demangled = demangle(name).map(Into::into);
    // A number means nothing outside its module.
    key.number().is_none().then(|| Definition {
        key,
        name: name.into(),
        demangled,
        kind,
        is_exported,
        start,
    })
}

impl Definition {
    /// How well it answers a search, with the best lowest. `query` is in lower case.
    pub fn score(&self, query: &str) -> Option<(u8, usize)> {
        let score = |name: &str| {
            let name = name.to_lowercase();
            let mut letters = name.chars();
            match name.find(query) {
                Some(at) => Some((u8::from(at > 1), name.len())),
                None => query
                    .chars()
                    .all(|wanted| letters.any(|letter| letter == wanted))
                    .then_some((2, name.len())),
            }
        };
        self.demangled.as_deref().into_iter().chain([&*self.name]).filter_map(score).min()
    }
}
