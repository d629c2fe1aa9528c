//! Numbers the definitions that a file gains, and finds each a place.

use document::Edit;
use document::listing::{Entry, Listing};
use ir::{Key, Namespace};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{SyntaxKind, TextSize, lines};

use super::entries;
use super::renumbering::PROVISIONAL;

/// The real number of each provisional key in `added`. `used` has every name that `file` uses.
pub(super) fn real_numbers<'a>(
    file: &Listing,
    added: &[Key],
    used: impl Fn() -> &'a FxHashSet<Key>,
) -> FxHashMap<Key, u64> {
    let mut numbers = FxHashMap::default();
    for namespace in [Namespace::AttributeGroup, Namespace::Metadata] {
        let is_inside = |key: &Key| key.namespace() == namespace;
        let is_provisional = |key: &Key| is_inside(key) && key.number() >= Some(PROVISIONAL);
        let keys: Vec<Key> = added.iter().copied().filter(is_provisional).collect();
        // LLVM accepts the use of a group that is not defined, and defining it would change its users.
        let used = (namespace == Namespace::AttributeGroup && !keys.is_empty()).then(&used);
        let defined = file.entries.iter().filter_map(|entry| entry.key);
        let taken = defined.chain(used.into_iter().flatten().copied()).filter(is_inside);
        let first = taken.filter_map(Key::number).max().map_or(0, |last| last + 1);
        numbers.extend(keys.into_iter().zip(first..));
    }
    numbers
}

/// Inserts `texts`, definitions of one `kind`. They join those of their kind, or else stand where
/// LLVM would print them. Functions follow `function`, if that alone was changed.
pub(super) fn insertion(
    file: &Listing,
    kind: SyntaxKind,
    texts: &[String],
    function: Option<Key>,
) -> Edit {
    let is_function = kind == SyntaxKind::Function;
    let lines = texts.join(if is_function { "\n\n" } else { "\n" });
    let all = || file.entries.iter();
    let first_use = all()
        .find(|entry| entry.kind >= SyntaxKind::Variable && entry.kind <= SyntaxKind::Function);
    let neighbour = function.filter(|_| is_function).and_then(|key| file.find(key));
    // A type must be complete before its first use.
    let is_usable = |entry: &&Entry| {
        let is_late = first_use.is_some_and(|first| first.range.start() < entry.range.start());
        entry.kind == kind && !(kind == SyntaxKind::TypeDefinition && is_late)
    };
    let neighbour = neighbour.or_else(|| all().rfind(is_usable));
    let header = || all().take_while(|entry| entry.kind < SyntaxKind::Variable).last();
    let (offset, gap) = match (neighbour, first_use) {
        (Some(neighbour), _) => (neighbour.piece.end(), is_function),
        (None, Some(first)) if kind < SyntaxKind::Function => match header() {
            Some(header) => (header.piece.end(), true),
            None => {
                return Edit::insert(
                    entries::start_with_comments(file, first),
                    format!("{lines}\n\n"),
                );
            }
        },
        _ => (TextSize::of(file.text), true),
    };
    let is_mid_line = !file.text[..offset.into()].ends_with(lines::BREAKS);
    let lead = "\n".repeat(usize::from(is_mid_line) + usize::from(gap));
    Edit::insert(offset, format!("{lead}{lines}\n"))
}
