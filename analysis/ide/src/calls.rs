//! Who calls whom, within a module.

use document::{Module, PlacedItem};
use ir::Key;
use rustc_hash::FxHashMap;
use syntax::TextRange;

/// A function, and the calls that tie it to another.
pub type Calls<'a> = (PlacedItem<'a>, Vec<TextRange>);

/// The functions that call `callee` by name.
pub fn incoming(module: &Module, callee: Key) -> Vec<Calls<'_>> {
    let users = module.items().filter(|item| item.references.iter().any(|used| used.key == callee));
    let calls = users.map(|item| {
        (item, direct(item).filter(|&(key, _)| key == callee).map(|(_, range)| range).collect())
    });
    calls.filter(|(_, ranges): &Calls| !ranges.is_empty()).collect()
}

/// The functions that `caller` calls by name, in the order of their first calls.
pub fn outgoing<'a>(module: &'a Module, caller: PlacedItem) -> Vec<Calls<'a>> {
    let mut ranges: FxHashMap<Key, Vec<TextRange>> = FxHashMap::default();
    direct(caller).for_each(|(key, range)| ranges.entry(key).or_default().push(range));
    let callees =
        direct(caller).filter_map(|(key, _)| Some((module.lookup(key)?, ranges.remove(&key)?)));
    callees.collect()
}

fn direct(caller: PlacedItem<'_>) -> impl Iterator<Item = (Key, TextRange)> {
    let instructions = caller.item().body().into_iter().flat_map(|body| body.instructions.iter());
    let callees = instructions.filter_map(|instruction| instruction.callee());
    callees.filter_map(move |callee| Some((callee.global()?, callee.range + caller.start)))
}
