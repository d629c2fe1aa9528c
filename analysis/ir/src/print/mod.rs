//! The lowered IR as text again, which shows that lowering has lost nothing.
//!
//! The printer reads no source text but the spelling of names. It writes out what the text may
//! leave implicit, such as address spaces and the types of calls and of values, so that LLVM checks
//! those too. It leaves out debug info that is written in place, and the definitions of metadata.

mod entities;
mod operands;
mod operations;

use std::fmt::Display;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::literal;

use crate::lower::Environment;
use crate::{Body, Entity, Key, Reference};

/// A lowered item, with the text in which its names are spelt.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub text: &'a str,
    pub entity: &'a Entity,
    pub definition: Option<Reference>,
    pub references: &'a [Reference],
}

/// Prints a module. The result is exact only if no item has anything [`crate::Unsupported`].
pub fn module(items: &[Item], environment: &Environment) -> String {
    let mut names = FxHashMap::default();
    for item in items {
        for reference in item.references {
            names.entry(reference.key).or_insert(&item.text[reference.range]);
        }
        names.extend(item.definition.map(|name| (name.key, &item.text[name.range])));
    }
    let targets = [("datalayout", &environment.data_layout), ("triple", &environment.triple)];
    let targets = targets.into_iter().filter_map(|(property, value)| {
        Some(format!("target {property} = {}", quoted(value.as_ref()?.as_bytes())))
    });
    let entities = items.iter().filter_map(|item| {
        let printer = Printer { environment, names: &names, text: item.text, body: None };
        printer.entity(item.entity, item.definition.map(|name| name.key))
    });
    targets.chain(entities).map(|entity| entity + "\n").collect()
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    environment: &'a Environment,
    /// The spelling of each module-level name.
    names: &'a FxHashMap<Key, &'a str>,
    /// The text of the item that is being printed.
    text: &'a str,
    body: Option<&'a Body>,
}

/// Stands for what is missing from an item with errors. LLVM rejects it.
const MISSING: &str = "?";

impl<'a> Printer<'a> {
    fn name(self, key: Key) -> &'a str {
        self.names.get(&key).copied().unwrap_or(MISSING)
    }
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", literal::escape(bytes))
}

/// Each of `words`, after a space.
fn spaced(words: impl IntoIterator<Item: Display>) -> String {
    words.into_iter().map(|word| format!(" {word}")).collect()
}

/// Each of `clauses`, after a comma.
fn trailing(clauses: impl IntoIterator<Item: Display>) -> String {
    clauses.into_iter().map(|clause| format!(", {clause}")).collect()
}

fn list(elements: impl IntoIterator<Item: Display>) -> String {
    elements.into_iter().join(", ")
}

fn address_space(pointer: &crate::Type) -> String {
    match pointer {
        crate::Type::Pointer(space) => format!("addrspace({space})"),
        _ => MISSING.into(),
    }
}
