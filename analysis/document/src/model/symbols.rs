//! Which item defines each name, and which globals are used.

use std::sync::{Arc, Mutex, OnceLock};

use ir::{Key, Namespace};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::item::{Item, ItemId};
use crate::typos::Speller;

/// How many suggestions are remembered. Each one that a user types past leaves an entry.
const REMEMBERED: usize = 1024;

/// A module's defined names. They change only when a name is added, removed or moved.
#[derive(Debug, Default)]
pub(super) struct Symbols {
    /// The first item that defines each.
    pub definitions: FxHashMap<Key, ItemId>,
    speller: OnceLock<Speller>,
    suggestions: Mutex<FxHashMap<String, Option<String>>>,
}

impl Symbols {
    /// Adds what `items` define, where `definitions` has no earlier item.
    pub fn new<'a>(
        mut definitions: FxHashMap<Key, ItemId>,
        items: impl Iterator<Item = &'a Item>,
    ) -> Arc<Self> {
        for item in items {
            if let Some(key) = item.key() {
                definitions.entry(key).or_insert(item.id);
            }
        }
        Arc::new(Self { definitions, ..Self::default() })
    }

    /// [`Speller::suggest`], among the defined names.
    pub fn suggest<'a>(
        &self,
        name: &str,
        items: impl Iterator<Item = &'a Item>,
        thorough: bool,
    ) -> Option<String> {
        let named = items.filter(|item| item.key().is_some_and(|key| key.number().is_none()));
        let speller = self.speller.get_or_init(|| Speller::new(named.filter_map(Item::name)));
        if !thorough {
            return speller.suggest(name, false);
        }
        let mut suggestions = self.suggestions.lock().ok()?;
        if suggestions.len() > REMEMBERED {
            suggestions.clear();
        }
        suggestions.entry(name.into()).or_insert_with(|| speller.suggest(name, true)).clone()
    }
}

/// How often each global is referred to, and how many items have hidden uses.
#[derive(Clone, Debug, Default)]
pub(super) struct Uses {
    counts: imbl::GenericHashMap<Key, isize, FxBuildHasher, imbl::shared_ptr::DefaultSharedPtr>,
    pinning_items: isize,
    ordering_items: isize,
    assembly_items: isize,
}

impl Uses {
    pub fn contains(&self, key: Key) -> bool {
        self.counts.contains_key(&key)
    }

    pub fn has_external_block_refs(&self) -> bool {
        self.pinning_items > 0 || self.has_use_list_order()
    }

    pub fn has_use_list_order(&self) -> bool {
        self.ordering_items > 0
    }

    pub fn has_assembly(&self) -> bool {
        self.assembly_items > 0
    }

    /// Gives the globals that got their first use or lost their last.
    pub fn update<'a>(
        &mut self,
        removed: impl Iterator<Item = &'a Item>,
        added: impl Iterator<Item = &'a Item>,
    ) -> Vec<Key> {
        let mut changes: FxHashMap<Key, isize> = FxHashMap::default();
        for (item, change) in removed.map(|item| (item, -1)).chain(added.map(|item| (item, 1))) {
            let named = item.references.iter().map(|reference| reference.key);
            let globals = named.filter(|key| key.namespace() == Namespace::Global);
            for key in globals.chain(item.hidden_uses().globals.iter().copied()) {
                *changes.entry(key).or_default() += change;
            }
            self.pinning_items += change * isize::from(item.hidden_uses().refers_to_blocks);
            self.ordering_items += change * isize::from(item.hidden_uses().orders_uses);
            self.assembly_items += change * isize::from(item.hidden_uses().has_assembly);
        }
        let changes = changes.into_iter().filter(|&(_, change)| change != 0);
        let flipped =
            changes.filter(|&(key, change)| match self.counts.get(&key).unwrap_or(&0) + change {
                0 => self.counts.remove(&key).is_some(),
                count => self.counts.insert(key, count).is_none(),
            });
        flipped.map(|(key, _)| key).collect()
    }
}
