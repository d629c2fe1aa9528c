//! A cache with a bound in bytes.

use std::hash::Hash;

use lru::LruCache;

/// A cache that drops what was used least recently. The last two entries stay however large, as the
/// sides of a diff must.
pub(crate) struct SizedCache<K: Hash + Eq, V> {
    entries: LruCache<K, (V, usize)>,
    bytes: usize,
    max_bytes: usize,
}

impl<K: Hash + Eq, V: Clone> SizedCache<K, V> {
    pub fn new(max_bytes: usize) -> Self {
        Self { entries: LruCache::unbounded(), bytes: 0, max_bytes }
    }

    pub fn get(&mut self, key: &K) -> Option<V> {
        self.entries.get(key).map(|(value, _)| value.clone())
    }

    pub fn insert(&mut self, key: K, value: V, bytes: usize) {
        self.bytes += bytes;
        self.bytes -= self.entries.put(key, (value, bytes)).map_or(0, |(_, replaced)| replaced);
        while self.bytes > self.max_bytes && self.entries.len() > 2 {
            self.bytes -= self.entries.pop_lru().map_or(0, |(_, (_, oldest))| oldest);
        }
    }
}
