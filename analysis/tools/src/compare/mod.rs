//! What differs between two builds of a module, function by function.

mod canonical;
mod renumbering;
mod suffixes;

use std::hash::Hash;

use analyses::source::function_name;
use canonical::{Canonical, Canonicalizer};
use document::{Context, Document, Module, PlacedItem};
use ir::{Attribute, AttributeKind, Body};
use itertools::{EitherOrBoth, Itertools};
use rayon::prelude::*;
pub use renumbering::renumber_like;
use syntax::TextSize;

/// A function that was added, removed or changed.
pub struct ChangedFunction {
    /// The demangled name.
    pub name: String,
    pub old: Option<Version>,
    pub new: Option<Version>,
    /// The attributes that only the old version has, such as `noalias on argument 1`.
    pub lost_attributes: Vec<String>,
}

pub struct Version {
    /// Where the function starts in its document.
    pub start: TextSize,
    /// The canonical text. The old one has the new one's numbers.
    pub text: String,
    pub instructions: usize,
}

/// One build's document, and the bytes that it was read from.
pub type Build<'a> = (&'a Document, &'a [u8]);

struct Defined<'a> {
    module: &'a Module,
    bytes: &'a [u8],
    item: PlacedItem<'a>,
    name: String,
    canonical: Canonical,
}

/// The functions that differ, and the number of those that do not.
pub fn functions(old: Option<Build>, new: Option<Build>) -> (Vec<ChangedFunction>, usize) {
    let (mut old, mut new) = rayon::join(|| definitions(old), || definitions(new));
    // Rust's instances of one generic function differ only in a hash, which any change may alter.
    let mut pairs = take_pairs(&mut old, &mut new, |it| it.item.key());
    pairs.extend(take_pairs(&mut old, &mut new, |it| it.canonical.text.clone()));
    pairs.extend(take_pairs(&mut old, &mut new, |it| canonical::without_suffix(&it.name)));
    pairs.extend(
        old.into_iter().map(EitherOrBoth::Left).chain(new.into_iter().map(EitherOrBoth::Right)),
    );
    let total = pairs.len();
    let changed: Vec<_> = pairs.into_par_iter().filter_map(change).collect();
    let unchanged = total - changed.len();
    (changed, unchanged)
}

fn definitions(build: Option<Build<'_>>) -> Vec<Defined<'_>> {
    let Some((document, bytes)) = build else { return Vec::new() };
    let of_module = |module| {
        let mut canonicalizer = Canonicalizer::new(module, bytes);
        module.items().filter(|item| item.body().is_some()).map(move |item| {
            let (name, canonical) =
                (function_name(&item).unwrap_or_default(), canonicalizer.function(item));
            Defined { module, bytes, item, name, canonical }
        })
    };
    document.modules().flat_map(of_module).collect()
}

/// Takes the functions with equal keys out of both lists, in pairs.
fn take_pairs<'a, K: Eq + Hash>(
    old: &mut Vec<Defined<'a>>,
    new: &mut Vec<Defined<'a>>,
    key: impl Fn(&Defined) -> K,
) -> Vec<EitherOrBoth<Defined<'a>>> {
    let (mut waiting, mut pairs) = (old.drain(..).rev().into_group_map_by(&key), Vec::new());
    for function in std::mem::take(new) {
        match waiting.get_mut(&key(&function)).and_then(Vec::pop) {
            Some(earlier) => pairs.push(EitherOrBoth::Both(earlier, function)),
            None => new.push(function),
        }
    }
    old.extend(waiting.into_values().flatten().sorted_by_key(|it| it.item.start));
    pairs
}

fn change(mut pair: EitherOrBoth<Defined>) -> Option<ChangedFunction> {
    let mut lost_attributes = Vec::new();
    if let EitherOrBoth::Both(old, new) = &mut pair {
        if align(old, new) {
            let exchanged = suffixes::exchanged(old, new);
            if exchanged.is_empty() {
                return None;
            }
            for side in [&mut *old, &mut *new] {
                let canonicalizer = Canonicalizer::new(side.module, side.bytes);
                side.canonical =
                    canonicalizer.with_whole_names(exchanged.clone()).function(side.item);
            }
            align(old, new);
        }
        let kept = attributes(new);
        lost_attributes.extend(attributes(old).into_iter().filter(|it| !kept.contains(it)));
    }
    let name = pair.as_ref().reduce(|_, new| new).name.clone();
    let version = |Defined { item, canonical, .. }| {
        let instructions = item.body().map_or(0, |body: &Body| body.instructions.len());
        Version { start: item.start, text: canonical.text, instructions }
    };
    let (old, new) = pair.map_any(version, version).left_and_right();
    Some(ChangedFunction { name, old, new, lost_attributes })
}

/// Gives the old text the new one's numbers, and says whether they are then equal.
fn align(old: &mut Defined, new: &Defined) -> bool {
    let (old, new) = (&mut old.canonical.text, &new.canonical.text);
    if old != new {
        *old = renumber_like(old, new);
    }
    old == new
}

fn attributes(Defined { module, item, .. }: &Defined) -> Vec<String> {
    let (context, Some(function)) = (Context::new(module, *item), item.function()) else {
        return Vec::new();
    };
    let parameters = (1..)
        .zip(&function.parameters)
        .map(|(number, it)| (format!(" on argument {number}"), &*it.attributes));
    let own = [
        (String::new(), &*function.attributes),
        (" on the result".into(), &*function.result_attributes),
    ];
    let is_keyword = |it: &&Attribute| matches!(it.kind, AttributeKind::Keyword(..));
    let spell = |(place, attributes): (String, &[Attribute])| {
        context
            .attributes(attributes)
            .filter(is_keyword)
            .map(|it| format!("{it}{place}"))
            .collect_vec()
    };
    own.into_iter().chain(parameters).flat_map(spell).collect()
}
