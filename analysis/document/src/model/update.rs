//! An edit within one module: split again near it, lower what changed, and check what depends on that.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use ir::lower::Environment;
use ir::{Body, Conduct, Key, Namespace};
use itertools::Itertools;
use protocol::shared_text::SharedText;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use syntax::{Piece, TextRange, TextSize};

use super::item::{Entry, Item, ItemId};
use super::module::{ID_SPACING, Module};
use super::symbols::{Symbols, Uses};
use super::{Work, module};

/// A run of items, and the pieces that take its place.
struct Window {
    old: Range<usize>,
    text: String,
    pieces: Vec<Piece>,
}

impl Module {
    /// `range` counts from the module's start. After `None`, the module must be read afresh.
    pub(super) fn edit(&mut self, range: TextRange, content: &str) -> Option<Work> {
        let window = self.window(range, content)?;
        let ids = self.ids(&window)?;
        let removed: Vec<Arc<Item>> =
            window.old.clone().map(|index| self.items.get(index).1.item.clone()).collect();
        let mut changed = FxHashSet::default();
        if removed.iter().any(|item| item.affects_lowering())
            || window.pieces.iter().any(|piece| piece.affects_lowering)
        {
            let environment = self.environment_with(&window);
            environment.reads_like(&self.environment).then_some(())?;
            changed.extend(environment.changed_structs(&self.environment));
            self.environment = Arc::new(environment);
        }

        // Each item gets a text of its own, or else a small one would keep its large neighbour's.
        let lower = |(piece, &id): (&Piece, &ItemId)| {
            let text = SharedText::from(window.text[piece.range].to_owned());
            Entry {
                item: Arc::new(Item::lower(id, text, *piece, &self.environment)),
                results: None,
            }
        };
        let added: Vec<Entry> = module::balanced(&window.pieces).zip(&ids).map(lower).collect();
        let (old, new) =
            (|| removed.iter().map(|item| &**item), || added.iter().map(|entry| &*entry.item));
        changed.extend(differing(old(), new(), interface));
        let moved: FxHashSet<Key> = differing(old(), new(), |_| ()).collect();
        let hidden_uses = |uses: &Uses| {
            (uses.has_external_block_refs(), uses.has_use_list_order(), uses.has_assembly())
        };
        let hidden_before = hidden_uses(&self.uses);
        let flipped = self.uses.update(old(), new());
        (hidden_uses(&self.uses) == hidden_before).then_some(())?;
        let shown = |module: &Self| (module.evidence().is_typed(), module.evidence().gpu);
        let shown_before = shown(self);
        self.evidence.update(old(), new());
        let mut stale: Vec<usize> = (window.old.start..).take(added.len()).collect();
        Arc::make_mut(&mut self.items).splice(window.old, added);

        let mut lowered = stale.len();
        if !moved.is_empty() {
            self.redefine(&moved);
        }
        (shown(self) == shown_before && self.find_release() == self.release).then_some(())?;
        if !changed.is_empty() {
            lowered += self.lower_users_of_types(&mut changed);
            stale.extend(self.users(&changed));
        }
        let is_callee = |item: &Arc<Item>| {
            item.body().is_some() && item.key().is_some_and(|key| self.uses.contains(key))
        };
        if !changed.is_empty() || self.compiles_callees() && removed.iter().any(is_callee) {
            self.epoch = module::new_epoch();
        }
        stale.extend(
            flipped
                .into_iter()
                .filter_map(|key| Some(self.items.find(self.definer(key)?)?.0.items)),
        );
        let stale: Vec<usize> = stale.into_iter().sorted_unstable().dedup().collect();
        let checked = stale.len();
        self.check(stale);
        Some(Work { lowered, checked })
    }

    /// Splits from an anchor before the edit, until an anchor after it is found where it was.
    fn window(&self, range: TextRange, content: &str) -> Option<Window> {
        let index_at = |offset| self.items.seek(|start| start.bytes <= offset).0.items;
        let is_anchor = |&index: &usize| self.items.get(index).1.item.is_anchor;
        let first = (0..index_at(range.start())).rev().find(is_anchor).unwrap_or(0);
        let mut reach = index_at(range.end()) + 1;
        loop {
            let anchor = (reach..self.items.len()).find(is_anchor);
            let old = first..anchor.map_or(self.items.len(), |anchor| anchor + 1);
            let mut text: String =
                old.clone().map(|index| self.items.get(index).1.item.text()).collect();
            text.replace_range(
                Range::<usize>::from(range - self.items.get(first).0.bytes),
                content,
            );
            let pieces = syntax::split(&text);
            if anchor.is_some() && pieces.iter().any(|piece| piece.is_open) {
                return None;
            }
            let last = pieces.last().filter(|piece| piece.is_anchor).map(|piece| piece.range.len());
            if anchor.is_none_or(|anchor| {
                last == Some(TextSize::of(self.items.get(anchor).1.item.text()))
            }) {
                return Some(self.trim(Window { old, text, pieces }));
            }
            reach = old.end + old.len();
        }
    }

    /// Leaves out the pieces at either end that are as they were.
    fn trim(&self, Window { old, text, mut pieces }: Window) -> Window {
        let same = |&(index, piece): &(usize, &Piece)| {
            let item = &self.items.get(index).1.item;
            (item.text(), item.is_anchor, item.affects_lowering())
                == (&text[piece.range], piece.is_anchor, piece.affects_lowering)
        };
        let leading = old.clone().zip(&pieces).take_while(same).count();
        pieces.drain(..leading);
        let trailing =
            (old.start + leading..old.end).rev().zip(pieces.iter().rev()).take_while(same).count();
        pieces.truncate(pieces.len() - trailing);
        Window { old: old.start + leading..old.end - trailing, text, pieces }
    }

    /// The old ids as far as they go, and then new ones, if there is room before the next item.
    fn ids(&self, window: &Window) -> Option<Vec<ItemId>> {
        let id = |index: usize| self.items.get(index).1.item.id;
        let mut ids: Vec<ItemId> = window.old.clone().take(window.pieces.len()).map(id).collect();
        let missing = (window.pieces.len() - ids.len()) as u64;
        let low = window.old.end.checked_sub(1).map_or(0, |last| id(last).0);
        let room = if window.old.end < self.items.len() {
            id(window.old.end).0 - low
        } else {
            ID_SPACING * (missing + 1)
        };
        let step = room / (missing + 1);
        ids.extend((1..=missing).map(|place| ItemId(low + place * step)));
        (step > 0).then_some(ids)
    }

    fn environment_with(&self, window: &Window) -> Environment {
        let kept = |indices: Range<usize>| {
            let entries = self.items.onwards(move |start| start.items <= indices.start);
            let entries = entries.filter(move |(start, _)| indices.contains(&start.items));
            entries
                .filter(|(_, entry)| entry.item.affects_lowering())
                .map(|(_, entry)| entry.item.text())
        };
        let new = window
            .pieces
            .iter()
            .filter(|piece| piece.affects_lowering)
            .map(|piece| &window.text[piece.range]);
        let own =
            kept(0..window.old.start).chain(new).chain(kept(window.old.end..self.items.len()));
        Environment::new(self.inherited.iter().map(String::as_str).chain(own))
    }

    fn redefine(&mut self, keys: &FxHashSet<Key>) {
        let mut definitions = self.symbols.definitions.clone();
        keys.iter().for_each(|key| _ = definitions.remove(key));
        let items = self.items.iter().map(|(_, entry)| &*entry.item);
        self.symbols = Symbols::new(
            definitions,
            items.filter(|item| item.key().is_some_and(|key| keys.contains(&key))),
        );
    }

    /// The lowered form holds types, so their users are read again. A global that has one in its interface has changed too.
    fn lower_users_of_types(&mut self, changed: &mut FxHashSet<Key>) -> usize {
        let types: FxHashSet<Key> =
            changed.iter().copied().filter(|key| key.namespace() == Namespace::Type).collect();
        let users = if types.is_empty() { Vec::new() } else { self.users(&types) };
        let lower = |&index: &usize| self.items.get(index).1.item.lower_again(&self.environment);
        let items: Vec<Item> = module::balanced(&users).map(lower).collect();
        let names_in_interface = |item: &Item| {
            let header = item.interface_range();
            item.references.iter().any(|reference| {
                types.contains(&reference.key) && header.contains_range(reference.range)
            })
        };
        for (&index, item) in users.iter().zip(items) {
            changed.extend(
                item.key().filter(|_| item.entity.symbol().is_some() && names_in_interface(&item)),
            );
            Arc::make_mut(&mut self.items).update(index, |entry| entry.item = Arc::new(item));
        }
        users.len()
    }

    /// The indices of the items that define, name or have looked up one of `keys`.
    fn users(&self, keys: &FxHashSet<Key>) -> Vec<usize> {
        let depends = |entry: &Entry| {
            let named = entry.item.references.iter().map(|reference| reference.key);
            let looked_up = entry.results.iter().flat_map(|results| &results.lookups).copied();
            named.chain(entry.item.key()).chain(looked_up).any(|key| keys.contains(&key))
        };
        self.items
            .iter()
            .filter(|(_, entry)| depends(entry))
            .map(|(start, _)| start.items)
            .collect()
    }
}

/// What other items may rely on. Of a broken function, the header does not tell if it has a body.
fn interface(item: &Item) -> (&str, Option<Conduct>) {
    (&item.text()[item.interface_range()], item.body().map(Body::conduct))
}

/// The names whose item, or whose `aspect` of it, is not the same on both sides.
fn differing<'a, T: Eq + Hash>(
    old: impl Iterator<Item = &'a Item>,
    new: impl Iterator<Item = &'a Item>,
    aspect: fn(&'a Item) -> T,
) -> impl Iterator<Item = Key> {
    let describe = |item: &'a Item| Some((item.key()?, item.id, item.name(), aspect(item)));
    let (old, new): (FxHashSet<_>, FxHashSet<_>) =
        (old.filter_map(describe).collect(), new.filter_map(describe).collect());
    old.symmetric_difference(&new).map(|described| described.0).collect_vec().into_iter()
}
