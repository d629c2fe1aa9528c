//! One top-level entity, with the comments above it.

use std::ops::Deref;
use std::sync::{Arc, LazyLock, OnceLock};

use ir::lower::Environment;
use ir::{Body, Entity, Function, HiddenUses, Key, Reference, Unsupported, lower};
use once_cell::race::OnceBox;
use protocol::shared_text::SharedText;
use syntax::flat::Tree;
use syntax::{Piece, Problem, SyntaxKind, TextRange, TextSize, lines};

use super::findings::Results;
use super::release::Evidence;
use super::surplus::Surplus;
use super::syntax_tree::CachedTree;

/// An item's identity. It stays the same while the item is edited, and ids grow along a module's
/// text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub(super) u64);

/// One top-level entity and the comments above it. Its ranges count from the start of its own text.
#[derive(Debug)]
pub struct Item {
    pub id: ItemId,
    pub entity: Entity,
    /// The entity's range, without the comments around it.
    pub entity_range: TextRange,
    pub definition: Option<Reference>,
    /// The uses of module-level names, in the order of the text.
    pub references: Box<[Reference]>,
    pub evidence: Evidence,
    pub(super) text: SharedText,
    pub(super) is_anchor: bool,
    pub(super) newline_count: u32,
    rare: Option<Box<Rare>>,
    derived: OnceBox<Derived>,
}

/// What few items have.
#[derive(Debug, Default, PartialEq)]
struct Rare {
    problems: Vec<Problem>,
    is_old: bool,
    affects_lowering: bool,
    hidden_uses: HiddenUses,
    unsupported: Option<Unsupported>,
    has_wide_characters: bool,
}

static NOTHING_RARE: LazyLock<Rare> = LazyLock::new(Rare::default);

impl Rare {
    fn if_any(self) -> Option<Box<Self>> {
        (self != *NOTHING_RARE).then(|| Box::new(self))
    }
}

/// What is worked out from an item's text on demand. Most items are never asked.
#[derive(Debug, Default)]
pub(super) struct Derived {
    newlines: OnceLock<Box<[TextSize]>>,
    pub comments: OnceLock<Box<[TextRange]>>,
    pub surpluses: OnceLock<Box<[Surplus]>>,
    pub tree: CachedTree,
}

// A module with debug info has one for each of its metadata nodes.
const _: () = assert!(size_of::<Item>() <= 112);

/// An item, and what the rules found in it.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub item: Arc<Item>,
    /// What the rules found and looked up. Most items have nothing.
    pub results: Option<Arc<Results>>,
}

/// An item at its place in one version of a document.
#[derive(Clone, Copy, Debug)]
pub struct PlacedItem<'a> {
    /// Add it to a range of the item to get one of the document.
    pub start: TextSize,
    pub(super) entry: &'a Entry,
}

impl Item {
    pub(super) fn lower(
        id: ItemId,
        text: SharedText,
        piece: Piece,
        environment: &Environment,
    ) -> Self {
        let tree = syntax::parse(&text);
        let definition = lower::definition(&tree);
        let (entity, unsupported) = lower::entity(&tree, environment);
        let evidence = Evidence::of(&tree, &entity);
        let entity_range = tree.entity().map_or_else(TextRange::default, |entity| entity.range());
        let references = lower::references(&tree, definition);
        let rare = Rare {
            is_old: !tree.old_forms.is_empty(),
            hidden_uses: lower::hidden_uses(&tree),
            unsupported,
            affects_lowering: piece.affects_lowering,
            has_wide_characters: !text.is_ascii(),
            problems: tree.problems,
        };
        Self {
            id,
            entity,
            entity_range,
            definition,
            references,
            evidence,
            is_anchor: piece.is_anchor,
            newline_count: lines::ends(text.as_bytes()).count() as u32,
            rare: rare.if_any(),
            derived: OnceBox::new(),
            text,
        }
    }

    /// The same text, read with other named types.
    pub(super) fn lower_again(&self, environment: &Environment) -> Self {
        let piece = Piece {
            is_anchor: self.is_anchor,
            affects_lowering: self.affects_lowering(),
            ..Piece::default()
        };
        Self::lower(self.id, self.text.clone(), piece, environment)
    }

    /// Text that is not IR.
    pub(super) fn verbatim(id: ItemId, text: SharedText) -> Self {
        Self {
            id,
            entity: Entity::Other,
            entity_range: TextRange::default(),
            definition: None,
            references: Box::default(),
            evidence: Evidence::default(),
            is_anchor: false,
            rare: Rare { has_wide_characters: !text.is_ascii(), ..Rare::default() }.if_any(),
            newline_count: lines::ends(text.as_bytes()).count() as u32,
            derived: OnceBox::new(),
            text,
        }
    }

    fn rare(&self) -> &Rare {
        self.rare.as_deref().unwrap_or(&NOTHING_RARE)
    }

    pub fn problems(&self) -> &[Problem] {
        &self.rare().problems
    }

    /// Whether the item has [`Tree::old_forms`].
    pub fn is_old(&self) -> bool {
        self.rare().is_old
    }

    pub fn hidden_uses(&self) -> &HiddenUses {
        &self.rare().hidden_uses
    }

    /// What `entity` leaves out of the text.
    pub fn unsupported(&self) -> Option<Unsupported> {
        self.rare().unsupported
    }

    pub(super) fn affects_lowering(&self) -> bool {
        self.rare().affects_lowering
    }

    pub(super) fn is_ascii(&self) -> bool {
        !self.rare().has_wide_characters
    }

    pub(super) fn derived(&self) -> &Derived {
        self.derived.get_or_init(Box::default)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the entity starts as one should, with no other code before it on its line.
    pub(crate) fn starts_line(&self) -> bool {
        self.is_anchor
    }

    /// Parses the item again, for a pass over a whole text. Other work uses [`Self::syntax`].
    pub fn parse(&self) -> Tree<'_> {
        syntax::parse(&self.text)
    }

    pub fn key(&self) -> Option<Key> {
        self.definition.map(|definition| definition.key)
    }

    /// The name that the item defines, as written, with its sigil.
    pub fn name(&self) -> Option<&str> {
        self.definition.map(|definition| &self.text[definition.range])
    }

    /// The first string in a metadata tuple, such as the name of the module flag
    /// `!{i32 2, !"Dwarf Version", i32 5}`.
    pub fn first_string(&self) -> Option<String> {
        let tree = self.parse();
        tree.entity()?.child(SyntaxKind::MetadataTuple)?.child(SyntaxKind::MetadataString)?.string()
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.entity {
            Entity::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn body(&self) -> Option<&Body> {
        self.function()?.body.as_ref()
    }

    /// The text that other items can depend on: all but a function's body.
    pub fn interface_range(&self) -> TextRange {
        self.function().map_or(self.entity_range, |function| function.header_range)
    }

    /// The offset of the last byte of each line end.
    pub fn newlines(&self) -> &[TextSize] {
        let offsets = || lines::ends(self.text.as_bytes());
        self.derived()
            .newlines
            .get_or_init(|| offsets().map(|offset| TextSize::new(offset as u32)).collect())
    }

    /// The whole lines that `range` touches, with the last one's end.
    pub fn lines_around(&self, range: TextRange) -> TextRange {
        let (newlines, one) = (self.newlines(), TextSize::new(1));
        let first = newlines.partition_point(|&newline| newline < range.start());
        let last = newlines.partition_point(|&newline| newline < range.end());
        let start =
            first.checked_sub(1).map_or_else(TextSize::default, |before| newlines[before] + one);
        TextRange::new(
            start,
            newlines.get(last).map_or(TextSize::of(self.text()), |&newline| newline + one),
        )
    }

    /// The whole lines of `range`, if nothing else is on them.
    pub fn own_lines(&self, range: TextRange) -> Option<TextRange> {
        let lines = self.lines_around(range);
        (self.text[lines].trim() == self.text[range].trim()).then_some(lines)
    }
}

impl<'a> PlacedItem<'a> {
    /// The item, for as long as the document lives. Dereferencing gives it only for as long as
    /// `self`.
    pub fn item(self) -> &'a Item {
        &self.entry.item
    }

    /// The item's range in the document.
    pub fn range(self) -> TextRange {
        TextRange::at(self.start, TextSize::of(self.text()))
    }

    /// Our verifier finds no fault in it, old syntax aside, whichever rules are selected.
    pub fn is_valid(self) -> bool {
        self.entry.results.as_ref().is_none_or(|results| results.is_valid)
    }
}

impl Deref for PlacedItem<'_> {
    type Target = Item;

    fn deref(&self) -> &Item {
        &self.entry.item
    }
}
