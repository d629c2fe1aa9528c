//! Gives LLVM's printed text the numbers that the file uses.
//!
//! A node or an attribute group that the file lacks gets a provisional number, far above any real
//! one, until it is known whether the file will need it.

use document::listing::{Entry, Listing};
use document::{Edit, decode};
use ir::{Key, Namespace};
use itertools::Itertools;
use protocol::tools::{NODE_TABLE, NUMBERED_PREFIX};
use rustc_hash::FxHashMap;
use syntax::SyntaxKind::{self, AttributeGroup, Global, GroupId, Local, MetadataId};
use syntax::TextRange;

use super::intrinsics;

/// The first provisional number. It fits 32 bits, since the number of a group wraps there.
pub(super) const PROVISIONAL: u64 = 0xF000_0000;

pub(super) struct Renumbering<'a> {
    file: &'a Listing<'a>,
    /// The file's numbers for the first nodes of the table.
    numbers: &'a [u32],
    /// The number of each attribute group by its content, since LLVM prints each set once.
    groups: FxHashMap<Vec<String>, u64>,
}

impl<'a> Renumbering<'a> {
    pub fn new(file: &'a Listing<'a>, numbers: &'a [u32]) -> Self {
        let numbered = |group: &Entry| Some((attributes(file, group), group.key?.number()?));
        let groups = file.of_kind(AttributeGroup).rev().filter_map(numbered).collect();
        Self { file, numbers, groups }
    }

    /// A `printed` module with the file's numbers, and its lifetime markers in the file's form.
    pub fn translate(&mut self, printed: &str) -> String {
        let listing = Listing::new(printed);
        let mut edits = intrinsics::markers_as_in_file(self.file, &listing);
        let table = listing.find(Key::named(Namespace::Metadata, NODE_TABLE.as_bytes()));
        let nodes = table.map(|table| self.node_numbers(&listing, table)).unwrap_or_default();
        edits
            .extend(table.map(|it| Edit::delete(TextRange::new(it.range.start(), it.piece.end()))));
        let mut groups = FxHashMap::default();
        for group in listing.of_kind(AttributeGroup) {
            let next = PROVISIONAL + self.groups.len() as u64;
            let number = *self.groups.entry(attributes(&listing, group)).or_insert(next);
            groups.insert(&printed[group.name], number);
        }
        let bytes = Edit::apply(printed.as_bytes(), &edits);
        replace_tokens(&decode(&bytes), |kind, token| {
            let (sigil, name) = token.split_at_checked(1)?;
            match kind {
                MetadataId => {
                    let new = || Some(2 * PROVISIONAL + name.parse::<u64>().ok()?);
                    Some(format!("!{}", nodes.get(token).copied().or_else(new)?))
                }
                GroupId => Some(format!("#{}", groups.get(token)?)),
                Global if name.parse::<u64>().is_ok() => Some(self.unused_name(name)),
                Global | Local => Some(format!("{sigil}{}", name.strip_prefix(NUMBERED_PREFIX)?)),
                _ => None,
            }
        })
    }

    /// The number of each printed node in `table`. Of two that have merged, the first counts.
    fn node_numbers<'t>(&self, printed: &Listing<'t>, table: &Entry) -> FxHashMap<&'t str, u64> {
        let (text, tree) = (&printed.text[table.range], printed.parse(table));
        let tuple = tree.entity().and_then(|entity| entity.child(SyntaxKind::MetadataTuple));
        let nodes =
            tuple.into_iter().flat_map(|it| it.children()).filter(|it| !it.kind().is_token());
        let mut numbers = FxHashMap::default();
        for (index, node) in nodes.enumerate() {
            let number =
                self.numbers.get(index).map_or(PROVISIONAL + index as u64, |&it| it.into());
            numbers.entry(&text[node.range()]).or_insert(number);
        }
        numbers
    }

    /// A name for a global that a pass made without one. Numbers must rise through a file.
    fn unused_name(&self, number: &str) -> String {
        let mut name = format!("@unnamed.{number}");
        while self.file.find(Key::of_token(Namespace::Global, &name)).is_some() {
            name.push_str(".new");
        }
        name
    }
}

/// The attributes of a group's definition, in an order that does not depend on the text's.
fn attributes(listing: &Listing, group: &Entry) -> Vec<String> {
    let tree = listing.parse(group);
    let attributes = tree.entity().into_iter().flat_map(|e| e.children_of(SyntaxKind::Attribute));
    attributes.map(|attribute| attribute.text().to_owned()).sorted().collect()
}

/// `text` with the real `numbers` in place of provisional ones.
pub(super) fn with_numbers(text: &str, numbers: &FxHashMap<Key, u64>) -> String {
    replace_tokens(text, |kind, token| {
        let namespace = match kind {
            GroupId => Namespace::AttributeGroup,
            MetadataId => Namespace::Metadata,
            _ => return None,
        };
        Some(format!("{}{}", &token[..1], numbers.get(&Key::of_token(namespace, token))?))
    })
}

#[expect(clippy::disallowed_methods, reason = "it rewrites the tokens of a whole text")]
fn replace_tokens(
    text: &str,
    mut replacement: impl FnMut(SyntaxKind, &str) -> Option<String>,
) -> String {
    let mut result = String::with_capacity(text.len());
    for token in syntax::tokens(text) {
        let old = &text[token.range];
        result.push_str(replacement(token.kind, old).as_deref().unwrap_or(old));
    }
    result
}
