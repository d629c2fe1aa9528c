//! A module's items, in chunks that versions share. Each chunk knows its size and its findings, so
//! that nothing needs to walk all items.

use std::ops::{Add, Range};
use std::sync::Arc;

use rayon::prelude::*;
use syntax::TextSize;

use super::findings::{TIERS, Tier};
use super::item::{Entry, ItemId};
use super::module::balanced;
use super::surplus::Surplus;

/// An edit copies one chunk and the list of chunks. This balances the two for 100,000 items.
const CHUNK: usize = 256;

/// The size of a run of items, or the place after it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub items: usize,
    pub bytes: TextSize,
    pub lines: u32,
    pub surplus: Surplus,
}

/// A module's entries, of which there is always at least one.
#[derive(Clone, Debug)]
pub(super) struct Sequence {
    chunks: Vec<Arc<Chunk>>,
    /// The start of each chunk, and then the end.
    starts: Vec<Extent>,
}

#[derive(Clone, Debug)]
struct Chunk {
    entries: Vec<Entry>,
    /// The start of each entry, and then the end.
    starts: Vec<Extent>,
    findings: [usize; TIERS],
}

impl Add for Extent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            items: self.items + other.items,
            bytes: self.bytes + other.bytes,
            lines: self.lines + other.lines,
            surplus: self.surplus + other.surplus,
        }
    }
}

fn running_totals(extents: impl Iterator<Item = Extent>) -> Vec<Extent> {
    let mut total = Extent::default();
    let ends = extents.map(|extent| {
        total = total + extent;
        total
    });
    std::iter::once(Extent::default()).chain(ends).collect()
}

impl Chunk {
    fn new(entries: Vec<Entry>) -> Self {
        let extent = |entry: &Entry| Extent {
            items: 1,
            bytes: TextSize::of(entry.item.text()),
            lines: entry.item.newline_count,
            surplus: entry.item.surplus_before(TextSize::of(entry.item.text())),
        };
        let mut chunk = Self {
            starts: running_totals(entries.iter().map(extent)),
            entries,
            findings: [0; TIERS],
        };
        (0..chunk.entries.len()).for_each(|index| chunk.tally(index, 1));
        chunk
    }

    fn tally(&mut self, index: usize, sign: isize) {
        for finding in self.entries[index].results.iter().flat_map(|results| &results.findings) {
            let count = &mut self.findings[finding.tier() as usize];
            *count = count.wrapping_add_signed(sign);
        }
    }
}

impl Sequence {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut sequence = Self { chunks: Vec::new(), starts: Vec::new() };
        sequence.replace_chunks(0..0, entries);
        sequence
    }

    fn replace_chunks(&mut self, chunks: Range<usize>, entries: Vec<Entry>) {
        let count = entries.len().div_ceil(CHUNK);
        let size = entries.len().div_ceil(count.max(1));
        let mut entries = entries.into_iter();
        let new = std::iter::from_fn(|| {
            (entries.len() > 0).then(|| Chunk::new(entries.by_ref().take(size).collect()))
        });
        self.chunks.splice(chunks, new.map(Arc::new));
        self.starts =
            running_totals(self.chunks.iter().map(|chunk| chunk.starts[chunk.entries.len()]));
    }

    pub fn splice(&mut self, items: Range<usize>, new: Vec<Entry>) {
        let chunk_of = |index| {
            self.starts[..self.chunks.len()].partition_point(|start| start.items <= index) - 1
        };
        let chunks = chunk_of(items.start)..chunk_of(items.end) + 1;
        let base = self.starts[chunks.start].items;
        let mut entries: Vec<_> =
            self.chunks[chunks.clone()].iter().flat_map(|chunk| &chunk.entries).cloned().collect();
        entries.splice(items.start - base..items.end - base, new);
        self.replace_chunks(chunks, entries);
    }

    /// Changes an entry, but not its text.
    pub fn update(&mut self, index: usize, change: impl FnOnce(&mut Entry)) {
        let chunk = self.starts.partition_point(|start| start.items <= index) - 1;
        let (index, chunk) =
            (index - self.starts[chunk].items, Arc::make_mut(&mut self.chunks[chunk]));
        chunk.tally(index, -1);
        change(&mut chunk.entries[index]);
        chunk.tally(index, 1);
    }

    pub fn extent(&self) -> Extent {
        self.starts[self.chunks.len()]
    }

    pub fn len(&self) -> usize {
        self.extent().items
    }

    /// The last entry whose start is `not_after` what is sought, or else the first.
    pub fn seek(&self, not_after: impl Fn(Extent) -> bool) -> (Extent, &Entry) {
        let (chunk, index) = self.place(not_after);
        self.at(chunk, index)
    }

    fn place(&self, not_after: impl Fn(Extent) -> bool) -> (usize, usize) {
        let chunk = self.starts[..self.chunks.len()]
            .partition_point(|&start| not_after(start))
            .saturating_sub(1);
        let (base, Chunk { entries, starts, .. }) = (self.starts[chunk], &*self.chunks[chunk]);
        (
            chunk,
            starts[..entries.len()]
                .partition_point(|&start| not_after(base + start))
                .saturating_sub(1),
        )
    }

    fn at(&self, chunk: usize, index: usize) -> (Extent, &Entry) {
        (self.starts[chunk] + self.chunks[chunk].starts[index], &self.chunks[chunk].entries[index])
    }

    pub fn get(&self, index: usize) -> (Extent, &Entry) {
        self.seek(|start| start.items <= index)
    }

    pub fn find(&self, id: ItemId) -> Option<(Extent, &Entry)> {
        let chunk =
            self.chunks.partition_point(|chunk| chunk.entries[0].item.id <= id).checked_sub(1)?;
        let index =
            self.chunks[chunk].entries.binary_search_by_key(&id, |entry| entry.item.id).ok()?;
        Some(self.at(chunk, index))
    }

    /// The entries from the one that [`Self::seek`] finds.
    pub fn onwards<F: Fn(Extent) -> bool>(
        &self,
        not_after: F,
    ) -> impl Iterator<Item = (Extent, &Entry)> + use<'_, F> {
        let (first, skipped) = self.place(not_after);
        (first..self.chunks.len())
            .flat_map(move |chunk| self.in_chunk(chunk, if chunk == first { skipped } else { 0 }))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Extent, &Entry)> {
        self.onwards(|_| false)
    }

    pub fn par_iter(&self) -> impl ParallelIterator<Item = (Extent, &Entry)> {
        self.chunks.par_iter().enumerate().with_max_len(1).flat_map(move |(number, chunk)| {
            balanced(&chunk.entries).enumerate().map(move |(index, _)| self.at(number, index))
        })
    }

    fn in_chunk(&self, chunk: usize, skipped: usize) -> impl Iterator<Item = (Extent, &Entry)> {
        (skipped..self.chunks[chunk].entries.len()).map(move |index| self.at(chunk, index))
    }

    pub fn finding_count(&self, tier: Tier) -> usize {
        self.chunks.iter().map(|chunk| chunk.findings[tier as usize]).sum()
    }

    /// The entries that have findings of this tier, and perhaps some others.
    pub fn with_findings(&self, tier: Tier) -> impl Iterator<Item = (Extent, &Entry)> {
        let chunks = (0..self.chunks.len())
            .filter(move |&chunk| self.chunks[chunk].findings[tier as usize] > 0);
        chunks.flat_map(|chunk| self.in_chunk(chunk, 0))
    }
}
