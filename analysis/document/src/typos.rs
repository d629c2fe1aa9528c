//! Finds the name that a typo stands for.
//!
//! Those one slip away are found without reading every name: two such words are equal once at most
//! one letter is dropped from each.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::wording::nearest;

/// A longer name is generated, and nobody has typed it.
const LONGEST_NAME: usize = 64;
/// Names that differ only in a number have many neighbours.
const MOST_NEIGHBOURS: usize = 16;

/// Some names, with their sigils.
#[derive(Debug)]
pub(crate) struct Speller {
    names: Vec<String>,
    index: OnceLock<TypoIndex>,
}

impl Speller {
    pub fn new(names: impl Iterator<Item = impl Into<String>>) -> Self {
        Self { names: names.map(Into::into).collect(), index: OnceLock::new() }
    }

    /// The name, of the same sigil, that `typo` likely stands for. Only a `thorough` search, which
    /// reads every name, finds one that is more than a slip away.
    pub fn suggest(&self, typo: &str, thorough: bool) -> Option<String> {
        if thorough {
            return among(typo, self.names.iter());
        }
        let index = self.index.get_or_init(|| TypoIndex::new(&self.names));
        among(typo, index.candidates(typo).map(|position| &self.names[position]))
    }
}

fn among<'a>(typo: &str, names: impl Iterator<Item = &'a String>) -> Option<String> {
    let (sigil, bare) = typo.split_at_checked(1)?;
    let near = nearest(bare, names.filter_map(|name| name.strip_prefix(sigil)))?;
    Some(format!("{sigil}{near}"))
}

/// The hashes of each name's variants, sorted, with the name's position.
#[derive(Debug)]
struct TypoIndex(Vec<(u32, u32)>);

impl TypoIndex {
    fn new(names: &[String]) -> Self {
        let entries = names
            .iter()
            .zip(0..)
            .flat_map(|(name, position)| variants(name).map(move |it| (it, position)));
        Self(entries.sorted_unstable().collect())
    }

    /// The positions of the names that may be near `word`, in order.
    fn candidates(&self, word: &str) -> impl Iterator<Item = usize> {
        let matching = |variant: u32| {
            let rest = &self.0[self.0.partition_point(|entry| entry.0 < variant)..];
            rest.iter().take_while(move |entry| entry.0 == variant).take(MOST_NEIGHBOURS)
        };
        variants(word).flat_map(matching).map(|entry| entry.1 as usize).sorted_unstable().dedup()
    }
}

fn variants(word: &str) -> impl Iterator<Item = u32> {
    let bytes = if word.len() <= LONGEST_NAME { word.as_bytes() } else { &[] };
    (1..=bytes.len()).map(move |dropped| {
        let mut buffer = [0; LONGEST_NAME];
        let rest = bytes.get(dropped + 1..).unwrap_or_default();
        buffer[..dropped].copy_from_slice(&bytes[..dropped]);
        buffer[dropped..dropped + rest.len()].copy_from_slice(rest);
        FxBuildHasher.hash_one(&buffer[..dropped + rest.len()]) as u32
    })
}
