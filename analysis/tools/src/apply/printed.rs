//! Gives LLVM's printed text the numbers that the file uses.
//!
//! A node or an attribute group that the file lacks gets a provisional number, far above any real
//! one, until it is known whether the file will need it.

use ir::{Key, Namespace};
use itertools::Itertools;
use protocol::tools::{NODE_TABLE, NUMBERED_PREFIX};
use rustc_hash::FxHashMap;
use syntax::SyntaxKind::{self, Global, GroupId, Local, MetadataId};

use super::intrinsics;
use crate::listing::Listing;

pub(super) const PROVISIONAL: u64 = 1 << 40;

pub(super) struct Renumbering<'a> {
    file: &'a Listing<'a>,
    /// The file's numbers for the first nodes of the table.
    numbers: &'a [u32],
    /// By content, since the printer writes each set of attributes once.
    groups: FxHashMap<Vec<String>, u64>,
}

impl<'a> Renumbering<'a> {
    pub fn new(file: &'a Listing<'a>, numbers: &'a [u32]) -> Self {
        let groups = file.entries.iter().filter(|entry| entry.kind == SyntaxKind::AttributeGroup);
        let numbered = |entry: &crate::listing::Entry| {
            Some((attributes(&file.text[entry.range]), entry.key?.number()?))
        };
        Self { file, numbers, groups: groups.rev().filter_map(numbered).collect() }
    }

    pub fn translate(&mut self, printed: &str) -> String {
        let table_start = format!("!{NODE_TABLE} = !{{");
        let (mut nodes, mut groups) = (FxHashMap::default(), FxHashMap::default());
        let mut text = String::with_capacity(printed.len());
        for line in printed.split_inclusive('\n') {
            if let Some(table) = line.strip_prefix(&table_start) {
                nodes.extend(self.table(table));
                continue;
            }
            if let Some(name) = line.strip_prefix("attributes ").and_then(|l| l.split(' ').next()) {
                let next = PROVISIONAL + self.groups.len() as u64;
                groups.insert(name, *self.groups.entry(attributes(line)).or_insert(next));
            }
            text.push_str(intrinsics::as_in_file(self.file, line).as_deref().unwrap_or(line));
        }
        replace_tokens(&text, |kind, token| {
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

    /// Each printed node of the table with its number. Of two that have merged, the first counts.
    fn table<'t>(&self, table: &'t str) -> impl Iterator<Item = (&'t str, u64)> {
        let nodes = table.trim_end().trim_end_matches('}').split(", ").enumerate();
        let number = |place: usize| {
            self.numbers.get(place).map_or(PROVISIONAL + place as u64, |&number| number.into())
        };
        nodes.map(move |(place, node)| (node, number(place))).unique_by(|&(node, _)| node)
    }

    /// For a global that a pass made without a name. Numbers must rise through a file; names need not.
    fn unused_name(&self, number: &str) -> String {
        let mut name = format!("@unnamed.{number}");
        while self.file.find(Key::of_token(Namespace::Global, &name)).is_some() {
            name.push_str(".new");
        }
        name
    }
}

/// The attributes of a group's definition, in an order that does not depend on the text's.
fn attributes(group: &str) -> Vec<String> {
    let tree = syntax::parse(group);
    let attributes = tree.entity().into_iter().flat_map(|e| e.children_of(SyntaxKind::Attribute));
    attributes.map(|attribute| attribute.text().to_owned()).sorted().collect()
}

pub(super) fn replace_tokens(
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
