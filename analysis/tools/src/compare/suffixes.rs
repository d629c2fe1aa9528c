//! Finds where a name's suffix is no accident: the new function uses another symbol or type.

use ir::{Key, Namespace};
use rustc_hash::FxHashSet;

use super::Defined;
use super::canonical::Canonicalizer;

/// The names in which two functions of one canonical text differ. Both builds must have both, each
/// the same in the two, or else the suffixes may only have shifted.
pub(super) fn exchanged(old: &Defined, new: &Defined) -> FxHashSet<Key> {
    let mut builds = [old, new].map(|it| Canonicalizer::new(it.module, it.bytes));
    let mut content = |key| {
        let [in_old, in_new] = builds.each_mut().map(|build| build.definition(key));
        in_old.filter(|text| Some(text) == in_new.as_ref())
    };
    let pairs = std::iter::zip(&old.canonical.names, &new.canonical.names);
    let pairs: FxHashSet<_> = pairs.filter(|(one, other)| one != other).collect();
    let mut is_exchange = |one: Key, other: Key| {
        let contents = content(one).zip(content(other));
        contents
            .is_some_and(|(first, second)| one.namespace() != Namespace::Type || first != second)
    };
    let exchanges = pairs.into_iter().filter(|&(&one, &other)| is_exchange(one, other));
    exchanges.flat_map(|(&one, &other)| [one, other]).collect()
}
