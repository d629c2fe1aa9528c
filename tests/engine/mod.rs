//! Our own engine: the parser, the verifier and incremental updates.

mod cases;
mod faults;
mod fuzzed;
mod incremental;
mod parts;
mod programs;
mod rule_examples;
mod saved_files;
mod scale;

use std::sync::Arc;

use document::{Diagnostic, Document, Encoding, Options};

/// With every rule selected.
pub(crate) fn analyse(text: &str) -> Document {
    lint::analyse(
        text,
        Arc::new(Options { rules: lint::rules::all().collect(), ..Options::default() }),
    )
}

/// With the verifier's rules alone.
pub(crate) fn verify(text: &str) -> Document {
    lint::analyse(
        text,
        Arc::new(Options { rules: lint::rules::select("verify").unwrap(), ..Options::default() }),
    )
}

/// Each diagnostic's line, from 1, and rule.
pub(crate) fn findings(document: &Document) -> Vec<(u32, &'static str)> {
    let line = |found: &Diagnostic| document.position(found.range.start(), Encoding::Utf8).line + 1;
    lint::diagnostics(document).iter().map(|found| (line(found), found.rule.name)).collect()
}
