//! What a text defines, for work that needs no [`Module`](crate::Module).
//!
//! The text is split as a module's is, but only the head of each item is parsed. Nothing is
//! lowered, verified or copied.

use std::borrow::Cow;
use std::ops::Range;

use ir::{Key, Reference, lower};
use rustc_hash::FxHashMap;
use syntax::flat::Tree;
use syntax::{SyntaxKind, TextRange, TextSize};

use crate::PlacedItem;
use crate::text::escaped;

/// One top-level entity. Its ranges count from the start of the whole text.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub kind: SyntaxKind,
    pub key: Option<Key>,
    /// The range of the entity's name, which is empty if it has none.
    pub name: TextRange,
    pub range: TextRange,
    /// The entity's range with the comments above it, and the rest of its last line.
    pub piece: TextRange,
    /// Whether it is a function or a variable that another module defines.
    pub is_declaration: bool,
    /// Whether its linkage hides it from other modules.
    pub is_local: bool,
    pub is_constant: bool,
}

/// The entries of a text, in order and by name.
pub struct Listing<'a> {
    pub text: &'a str,
    pub entries: Vec<Entry>,
    /// What `text` was decoded from.
    bytes: &'a [u8],
    indices: FxHashMap<Key, usize>,
}

/// The entries of `text`, in order.
pub fn entries(text: &str) -> impl Iterator<Item = Entry> {
    let pieces = syntax::split(text).into_iter();
    pieces.filter_map(|piece| Entry::read(&text[piece.range], piece.range.start(), piece.code))
}

impl Entry {
    /// The entry of an item of a document.
    pub fn of_item(item: PlacedItem) -> Option<Self> {
        Self::read(item.text(), item.start, item.entity_range)
    }

    /// Whether it is a function with a body.
    pub fn has_body(&self) -> bool {
        self.kind == SyntaxKind::Function && !self.is_declaration
    }

    /// Reads the `piece` that stands at `start`, and has its entity at `code`.
    fn read(piece: &str, start: TextSize, code: TextRange) -> Option<Self> {
        let range = code + start;
        let head = syntax::parse_head(&piece[code]);
        let entity = head.entity()?;
        let name = lower::definition(&head).filter(|name| !name.range.is_empty());
        let has_any = |words: &[&str]| words.iter().any(|word| entity.has_word(word));
        Some(Self {
            kind: entity.kind(),
            key: name.map(|name| name.key),
            name: name.map_or_else(TextRange::default, |name| name.range) + range.start(),
            range,
            piece: TextRange::at(start, TextSize::of(piece)),
            is_declaration: match entity.kind() {
                SyntaxKind::Function => entity.has_word("declare"),
                SyntaxKind::Variable => has_any(&["external", "extern_weak"]),
                _ => false,
            },
            is_local: has_any(&["internal", "private"]),
            is_constant: entity.has_word("constant"),
        })
    }
}

impl<'a> Listing<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::decoded(text, text.as_bytes())
    }

    /// Lists a `text` that was decoded from `bytes`, which alone tell some names apart.
    pub fn decoded(text: &'a str, bytes: &'a [u8]) -> Self {
        let with_exact_key = |entry: Entry| {
            let name = escaped(&bytes[Range::<usize>::from(entry.name)]);
            Entry { key: entry.key.map(|key| Key::of_token(key.namespace(), &name)), ..entry }
        };
        let entries: Vec<Entry> = entries(text).map(with_exact_key).collect();
        let indices = entries.iter().enumerate().filter_map(|(index, it)| Some((it.key?, index)));
        Self { text, bytes, indices: indices.collect(), entries }
    }

    pub fn find(&self, key: Key) -> Option<&Entry> {
        self.indices.get(&key).map(|&index| &self.entries[index])
    }

    pub fn text_of(&self, key: Key) -> Option<&'a str> {
        self.find(key).map(|entry| &self.text[entry.range])
    }

    /// The text in `range`, as [`escaped`] spells it.
    pub fn exact_text(&self, range: TextRange) -> Cow<'a, str> {
        escaped(&self.bytes[Range::<usize>::from(range)])
    }

    pub fn of_kind(&self, kind: SyntaxKind) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }

    /// The functions that have bodies.
    pub fn functions(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.has_body())
    }

    /// Parses the whole of an entry. The tree's ranges count from the start of `entry.range`.
    pub fn parse(&self, entry: &Entry) -> Tree<'a> {
        syntax::parse(&self.text[entry.range])
    }

    /// The names that an entry defines and uses, in order. Ranges count as in [`Self::parse`].
    pub fn names(&self, entry: &Entry) -> Box<[Reference]> {
        lower::references(&self.parse(entry), None)
    }
}
