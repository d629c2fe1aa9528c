//! Keeps a test's checks in step with its IR, and narrows them to one function.

mod narrow;
mod owners;
mod rename;

use document::{Document, Module};
use rustc_hash::FxHashSet;
use syntax::container::machine_ir::{self, Section};
use syntax::lit::{DirectiveKind, LitTest};
use syntax::{TextRange, range_in};

pub use narrow::narrowed;
pub use rename::{CheckEdits, NEEDS_UPDATE, depend_on_numbers, rename};

/// A function that a test can be narrowed to.
pub struct TestedFunction {
    /// The name, without its sigil and quotes.
    pub name: String,
    pub name_range: TextRange,
    /// Its range, without the comments above it.
    pub range: TextRange,
    /// Whether the output may name it anywhere but at its definition.
    is_used: bool,
}

/// The machine functions of a file, or else its functions of IR.
pub fn functions(document: &Document) -> Vec<TestedFunction> {
    if document.is_machine_ir() {
        let text = document.text();
        let tested = |Section { name, range, .. }| TestedFunction {
            name: name.into(),
            name_range: range_in(&text, name),
            range,
            is_used: true,
        };
        return machine_ir::functions(&text).into_iter().map(tested).collect();
    }
    let items = || document.modules().flat_map(Module::items);
    let used = FxHashSet::from_iter(items().flat_map(|it| &it.item().references).map(|it| it.key));
    let tested = items().filter(|item| item.body().is_some()).filter_map(|item| {
        let name = item.name()?.get(1..)?.trim_matches('"').into();
        Some(TestedFunction {
            name,
            name_range: item.definition?.range + item.start,
            range: item.entity_range + item.start,
            is_used: used.contains(&item.key()?),
        })
    });
    tested.collect()
}

/// The runs of checks with one prefix. A label starts a new one.
pub(crate) fn blocks(document: &Document) -> Vec<TextRange> {
    if !document.is_lit_test() {
        return Vec::new();
    }
    let text = document.text();
    let test = LitTest::parse(&text);
    let blocks = test.directives.chunk_by(|one, next| {
        one.line + 1 == next.line && one.prefix == next.prefix && next.kind != DirectiveKind::Label
    });
    blocks.map(|it| test.range(it[0].word).cover(test.range(it[it.len() - 1].pattern))).collect()
}
