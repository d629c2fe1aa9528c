//! What differs between two builds of a module, function by function.

mod canonical;
mod renumbering;

use std::hash::Hash;

use analyses::source::function_name;
use canonical::Canonicalizer;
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

struct Defined<'a> {
    module: &'a Module,
    item: PlacedItem<'a>,
    name: String,
    text: String,
}

/// The functions that differ, and the number of those that do not.
pub fn functions(old: Option<&Document>, new: Option<&Document>) -> (Vec<ChangedFunction>, usize) {
    let (mut old, mut new) = rayon::join(|| definitions(old), || definitions(new));
    // Rust's instances of one generic function differ only in a hash, which any change may alter.
    let mut pairs = take_pairs(&mut old, &mut new, |it| it.item.key());
    pairs.extend(take_pairs(&mut old, &mut new, |it| it.text.clone()));
    pairs.extend(take_pairs(&mut old, &mut new, |it| canonical::without_suffix(&it.name)));
    pairs.extend(
        old.into_iter().map(EitherOrBoth::Left).chain(new.into_iter().map(EitherOrBoth::Right)),
    );
    let total = pairs.len();
    let changed: Vec<_> = pairs.into_par_iter().filter_map(change).collect();
    let unchanged = total - changed.len();
    (changed, unchanged)
}

fn definitions(document: Option<&Document>) -> Vec<Defined<'_>> {
    let of_module = |module| {
        let mut canonicalizer = Canonicalizer::new(module);
        module.items().filter(|item| item.body().is_some()).map(move |item| {
            let (name, text) =
                (function_name(&item).unwrap_or_default(), canonicalizer.function(&item));
            Defined { module, item, name, text }
        })
    };
    document.into_iter().flat_map(Document::modules).flat_map(of_module).collect()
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
        if old.text != new.text {
            old.text = renumber_like(&old.text, &new.text);
        }
        if old.text == new.text {
            return None;
        }
        let kept = attributes(new);
        lost_attributes.extend(attributes(old).into_iter().filter(|it| !kept.contains(it)));
    }
    let name = pair.as_ref().reduce(|_, new| new).name.clone();
    let version = |Defined { item, text, .. }| {
        let instructions = item.body().map_or(0, |body: &Body| body.instructions.len());
        Version { start: item.start, text, instructions }
    };
    let (old, new) = pair.map_any(version, version).left_and_right();
    Some(ChangedFunction { name, old, new, lost_attributes })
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
