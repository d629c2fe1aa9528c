//! What a file defines, for searching the workspace. This costs far less than analysing the file.

use analyses::demangle::demangle;
use document::listing::{self, Entry};
use document::{Document, Encoding, Module, PlacedItem, Position};
use ir::{Entity, Key};
use syntax::{SyntaxKind, TextRange, TextSize, lines};

use crate::fuzzy::Query;
use crate::outline::OutlineKind;

/// A function with a body, a global with a value, or a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub key: Key,
    /// The name as written, with its sigil.
    pub name: Box<str>,
    pub demangled: Option<Box<str>>,
    pub kind: OutlineKind,
    /// Whether a declaration in another module can stand for it.
    pub is_exported: bool,
    /// Where the name starts.
    pub start: Position,
}

/// The definitions in a file's text.
pub fn definitions(text: &str, encoding: Encoding) -> Vec<Definition> {
    let (mut reached, mut position) = (TextSize::default(), Position::default());
    let definition = |entry: Entry| {
        let kind = kind(&entry)?;
        position = after(position, &text[TextRange::new(reached, entry.name.start())], encoding);
        reached = entry.name.start();
        Definition::new(&entry, kind, &text[entry.name], position)
    };
    listing::entries(text).filter_map(definition).collect()
}

/// The definitions in a text that is analysed already, which saves copying and splitting it.
pub fn of_document(document: &Document, encoding: Encoding) -> Vec<Definition> {
    let items = document.modules().flat_map(Module::items);
    let named =
        items.filter(|item| item.entity.symbol().is_some() || matches!(item.entity, Entity::Type));
    let definition = |item: PlacedItem| {
        let entry = Entry::of_item(item)?;
        let start = document.position(entry.name.start(), encoding);
        Definition::new(&entry, kind(&entry)?, item.name()?, start)
    };
    named.filter_map(definition).collect()
}

/// What `entry` defines, if it is of a kind that is searched for.
fn kind(entry: &Entry) -> Option<OutlineKind> {
    match entry.kind {
        _ if entry.is_declaration => None,
        SyntaxKind::Function => Some(OutlineKind::Function),
        SyntaxKind::TypeDefinition => Some(OutlineKind::Type),
        SyntaxKind::Variable if entry.is_constant => Some(OutlineKind::Constant),
        SyntaxKind::Variable | SyntaxKind::Alias => Some(OutlineKind::Variable),
        _ => None,
    }
}

/// Where `text` ends, if it starts at `start`.
fn after(start: Position, text: &str, encoding: Encoding) -> Position {
    let line = start.line + lines::ends(text.as_bytes()).count() as u32;
    let width = encoding.length(&text[lines::start(text, text.len())..]);
    Position { line, column: if line == start.line { start.column + width } else { width } }
}

impl Definition {
    fn new(entry: &Entry, kind: OutlineKind, name: &str, start: Position) -> Option<Self> {
        // A number means nothing outside its module.
        let key = entry.key.filter(|key| key.number().is_none())?;
        let demangled = demangle(name).map(Into::into);
        Some(Self { key, name: name.into(), demangled, kind, is_exported: !entry.is_local, start })
    }

    /// How well the definition matches a search, with the best lowest.
    pub fn rank(&self, query: &Query) -> Option<(u8, usize)> {
        let names = self.demangled.as_deref().into_iter().chain([&*self.name]);
        names.filter_map(|name| query.rank(name)).min()
    }
}
