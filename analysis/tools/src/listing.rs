//! A module's text as a list of what it defines.

use std::borrow::Cow;
use std::ops::Range;

use ir::{Key, Namespace};
use rustc_hash::FxHashMap;
use syntax::flat::Node;
use syntax::{SyntaxKind, TextRange, TextSize, lines, literal};

pub(super) struct Listing<'a> {
    pub text: &'a str,
    /// What `text` was decoded from.
    bytes: &'a [u8],
    pub entries: Vec<Entry>,
    places: FxHashMap<Key, usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub kind: SyntaxKind,
    pub key: Option<Key>,
    /// A function with a body.
    pub is_definition: bool,
    /// Of its name's token.
    pub name: TextRange,
    pub range: TextRange,
    /// With the comments above it, and the rest of its last line.
    pub piece: TextRange,
}

impl<'a> Listing<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::decoded(text, text.as_bytes())
    }

    /// For a `text` that was decoded from `bytes`, which alone tell some names apart.
    pub fn decoded(text: &'a str, bytes: &'a [u8]) -> Self {
        let pieces = syntax::split(text).into_iter();
        let entries: Vec<Entry> = pieces.filter_map(|it| entry(text, bytes, it.range)).collect();
        let keyed = entries.iter().enumerate().filter_map(|(place, e)| Some((e.key?, place)));
        Self { text, bytes, places: keyed.collect(), entries }
    }

    /// The text in `range`, as [`escaped`] spells it.
    pub fn exact_text(&self, range: TextRange) -> Cow<'a, str> {
        escaped(&self.bytes[Range::<usize>::from(range)])
    }

    pub fn find(&self, key: Key) -> Option<&Entry> {
        self.places.get(&key).map(|&place| &self.entries[place])
    }

    pub fn text_of(&self, key: Key) -> Option<&'a str> {
        self.find(key).map(|entry| &self.text[entry.range])
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_definition)
    }

    /// The range and the text of each instruction of a function.
    pub fn instructions(&self, function: &Entry) -> Vec<TextRange> {
        let tree = syntax::parse(&self.text[function.range]);
        let nodes = tree.root().descendants().filter(|node| node.kind() == SyntaxKind::Instruction);
        nodes.map(|node| node.range() + function.range.start()).collect()
    }
}

fn entry(text: &str, bytes: &[u8], piece: TextRange) -> Option<Entry> {
    let tree = syntax::parse(&text[piece]);
    let entity = tree.entity()?;
    let name = entity.name();
    let range = name.map_or(TextRange::default(), Node::range) + piece.start();
    let spelling = escaped(&bytes[Range::<usize>::from(range)]);
    Some(Entry {
        kind: entity.kind(),
        key: name.and_then(|name| key(name.kind(), &spelling)),
        is_definition: entity.child(SyntaxKind::Body).is_some(),
        name: range,
        range: entity.range() + piece.start(),
        piece,
    })
}

/// IR as text, with `\E9` for each byte that is not UTF-8. In a string or a name that is exact.
pub(super) fn escaped(bytes: &[u8]) -> Cow<'_, str> {
    let chunk =
        |chunk: std::str::Utf8Chunk| [chunk.valid(), &literal::escape(chunk.invalid())].concat();
    str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().map(chunk).collect(), Cow::from)
}

/// What a token would refer to at the top level. A local's name is taken for a type's.
pub(super) fn key(kind: SyntaxKind, token: &str) -> Option<Key> {
    let namespace = Namespace::of_token(kind).filter(|&it| it != Namespace::Summary)?;
    Some(Key::of_token(namespace, token))
}

/// Finds the lines of offsets.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        Self(lines::ends(text).collect())
    }

    /// Counts from 0.
    pub fn of(&self, offset: TextSize) -> usize {
        self.0.partition_point(|&end| end < usize::from(offset))
    }
}
