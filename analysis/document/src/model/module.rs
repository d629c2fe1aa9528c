//! A part of a document that LLVM would read as one module: most often, all of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ir::lower::Environment;
use ir::{Architecture, Key, Triple, Type};
use protocol::shared_text::SharedText;
use protocol::target::Target;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use syntax::container::Part;
use syntax::{Piece, Release, TextRange, TextSize};

use super::directives::Directives;
use super::findings::{self, Results};
use super::item::{Entry, Item, ItemId, PlacedItem};
use super::release::{EvidenceCounts, FileRelease, ReleaseSource};
use super::sequence::{Extent, Sequence};
use super::symbols::{Symbols, Uses};
use crate::Options;
use crate::lit::PartContext;

/// The gap between ids, which leaves room for items that are inserted later.
pub(super) const ID_SPACING: u64 = 1 << 32;

#[derive(Clone, Debug)]
pub struct Module {
    pub(super) start: Extent,
    pub(super) is_ir: bool,
    pub(super) items: Arc<Sequence>,
    pub(super) symbols: Arc<Symbols>,
    pub(super) uses: Uses,
    pub(super) evidence: EvidenceCounts,
    pub(super) release: FileRelease,
    pub(super) environment: Arc<Environment>,
    pub(super) directives: Arc<Directives>,
    pub(super) test: Arc<PartContext>,
    /// A number that changes with every item's interface, and with a body that its callers are
    /// compiled with.
    pub(super) epoch: u64,
    /// The `target` lines that a partial snapshot takes from a whole one.
    pub(super) inherited: Arc<[String]>,
    title: Option<Arc<str>>,
    is_snapshot: bool,
    is_partial: bool,
    target: Arc<Target>,
    target_triple: Option<Triple>,
}

impl Module {
    pub(super) fn new(
        text: &SharedText,
        part: &Part,
        inherited: Arc<[String]>,
        directives: Arc<Directives>,
    ) -> Self {
        let pieces = if part.is_ir { super::splitting::split(text) } else { Vec::new() };
        let ambient = pieces.iter().filter(|piece| piece.affects_lowering);
        let environment = Environment::new(
            inherited.iter().map(String::as_str).chain(ambient.map(|piece| &text[piece.range])),
        );
        let entries = if part.is_ir {
            lower(text, &pieces, &environment)
        } else {
            vec![Entry {
                item: Arc::new(Item::verbatim(ItemId(ID_SPACING), text.clone())),
                results: None,
            }]
        };
        drop(pieces);
        let items = || entries.iter().map(|entry| &*entry.item);
        let mut uses = Uses::default();
        let (symbols, _) = rayon::join(
            || {
                Symbols::new(
                    FxHashMap::with_capacity_and_hasher(entries.len(), Default::default()),
                    items(),
                )
            },
            || uses.update(std::iter::empty(), items()),
        );
        let mut evidence = EvidenceCounts::default();
        evidence.update(std::iter::empty(), items());
        let test = directives.context_of(part);
        let (triple, gpu) = (environment.triple.as_deref(), evidence.total().gpu);
        let target = Arc::new(directives.target(triple, gpu, test.followed()));
        let mut module = Self {
            start: Extent::default(),
            is_ir: part.is_ir,
            items: Arc::new(Sequence::new(entries)),
            symbols,
            uses,
            target_triple: target.triple.as_deref().map(Triple::normalized),
            target,
            test,
            evidence,
            release: FileRelease { number: Release::LINKED, source: ReleaseSource::Default },
            environment: Arc::new(environment),
            directives,
            epoch: new_epoch(),
            inherited,
            title: part.title.as_deref().map(Arc::from),
            is_snapshot: part.is_snapshot,
            is_partial: part.is_partial,
        };
        module.release = module.find_release();
        if part.is_ir {
            let results = module.new_results(module.items.par_iter());
            module.record(results);
        }
        module
    }

    /// Runs the rules on the items at these indices.
    pub(super) fn check(&mut self, indices: Vec<usize>) {
        let results = self.new_results(balanced(&indices).map(|&index| self.items.get(index)));
        self.record(results);
    }

    /// What the rules find now, by index, for the items that have or had any results.
    fn new_results<'a>(
        &'a self,
        entries: impl ParallelIterator<Item = (Extent, &'a Entry)>,
    ) -> Vec<(usize, Option<Arc<Results>>)> {
        let changed = entries.filter_map(|(start, entry)| {
            let results = findings::check(self, self.place((start, entry)));
            (results.is_some() || entry.results.is_some()).then_some((start.items, results))
        });
        changed.collect()
    }

    fn record(&mut self, results: Vec<(usize, Option<Arc<Results>>)>) {
        for (index, results) in results {
            Arc::make_mut(&mut self.items).update(index, |entry| entry.results = results);
        }
    }

    pub(super) fn place<'a>(&self, (start, entry): (Extent, &'a Entry)) -> PlacedItem<'a> {
        PlacedItem { start: self.start.bytes + start.bytes, entry }
    }

    /// The module's range in the document.
    pub fn range(&self) -> TextRange {
        TextRange::at(self.start.bytes, self.items.extent().bytes)
    }

    /// The name of a `split-file` part, or the banner of a pass dump's snapshot.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Whether the module is a part of a pass dump.
    pub fn is_snapshot(&self) -> bool {
        self.is_snapshot
    }

    /// Whether the module is a snapshot of functions alone, which omits what they refer to.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// A number that changes whenever something that a function's analysis may read does.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    pub fn options(&self) -> &Options {
        &self.directives.options
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The parts of the target's triple, wherever they stand in it.
    pub fn target_triple(&self) -> Option<Triple> {
        self.target_triple
    }

    pub fn architecture(&self) -> Architecture {
        self.target_triple().map_or(Architecture::Unknown, |triple| triple.architecture)
    }

    /// Whether a function's callees count toward its registers, and so are compiled with it.
    pub fn compiles_callees(&self) -> bool {
        self.architecture() == Architecture::AmdGcn
    }

    /// The triple in the module's own text or, for a partial snapshot, in the dump's.
    pub fn triple(&self) -> Option<&str> {
        self.environment.triple.as_deref()
    }

    pub fn data_layout(&self) -> Option<&str> {
        self.environment.data_layout.as_deref()
    }

    /// The named types and the `target` lines.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// What `%name` stands for: a named struct, or the type behind an alias.
    pub fn named_type(&self, key: Key) -> Type {
        self.environment.named(key)
    }

    /// A copy of its text.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(self.range().len().into());
        self.items().for_each(|item| text.push_str(item.text()));
        text
    }

    /// Its text in a few pieces, none of them a copy.
    pub fn shared_text(&self) -> Vec<SharedText> {
        SharedText::joined(self.items().map(|item| &item.item().text))
    }

    pub fn items(&self) -> impl Iterator<Item = PlacedItem<'_>> {
        self.items.iter().map(|entry| self.place(entry))
    }

    /// The items from the one at an offset in the document.
    pub fn items_from(&self, offset: TextSize) -> impl Iterator<Item = PlacedItem<'_>> {
        self.items
            .onwards(move |start| self.start.bytes + start.bytes <= offset)
            .map(|entry| self.place(entry))
    }

    /// The item at an offset in the document, or the nearest.
    pub fn item_at(&self, offset: TextSize) -> PlacedItem<'_> {
        self.place(self.items.seek(|start| self.start.bytes + start.bytes <= offset))
    }

    pub fn item(&self, id: ItemId) -> Option<PlacedItem<'_>> {
        self.items.find(id).map(|entry| self.place(entry))
    }

    /// The first item that defines a name. Rules ask their [`super::Context`] instead.
    pub fn lookup(&self, key: Key) -> Option<PlacedItem<'_>> {
        self.item(self.definer(key)?)
    }

    pub fn definer(&self, key: Key) -> Option<ItemId> {
        self.symbols.definitions.get(&key).copied()
    }
}

fn lower(text: &SharedText, pieces: &[Piece], environment: &Environment) -> Vec<Entry> {
    // One thread cuts the text, or else all would contend for its reference count.
    let texts = Vec::from_iter(pieces.iter().map(|piece| text.slice(piece.range)));
    let lower = |(index, (piece, text)): (usize, (&Piece, SharedText))| {
        Item::lower(ItemId((index as u64 + 1) * ID_SPACING), text, *piece, environment)
    };
    balanced(pieces)
        .zip(texts)
        .enumerate()
        .map(lower)
        .map(|item| Entry { item: Arc::new(item), results: None })
        .collect()
}

/// Items differ in size ten-thousandfold, so jobs must be short. A few stay on the caller's thread.
pub(super) fn balanced<T: Sync>(items: &[T]) -> impl IndexedParallelIterator<Item = &T> {
    items.par_iter().with_min_len(4).with_max_len(128)
}

pub(super) fn new_epoch() -> u64 {
    static EPOCHS: AtomicU64 = AtomicU64::new(0);
    EPOCHS.fetch_add(1, Ordering::Relaxed)
}
