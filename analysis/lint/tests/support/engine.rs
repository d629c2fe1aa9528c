//! Runs our own engine in process.

use std::sync::Arc;

use document::{Diagnostic, Document, Encoding, Options};

/// Reads a text with every rule selected.
pub fn analyse(text: &str) -> Document {
    analyse_with("all", text)
}

/// Reads a text with the verifier's rules alone.
pub fn verify(text: &str) -> Document {
    analyse_with("verify", text)
}

/// Reads a text with the rules that `--select` would choose.
pub fn analyse_with(selection: &str, text: &str) -> Document {
    let sets = Vec::from_iter(selection.split(',').map(|name| lint::rules::select(name).unwrap()));
    let rules = lint::rules::matching(|rule| sets.iter().any(|set| set.contains(rule)));
    lint::analyse(text, Arc::new(Options { rules, ..Options::default() }))
}

/// Each diagnostic's line, from 1, and rule.
pub fn findings(document: &Document) -> Vec<(u32, &'static str)> {
    let line = |found: &Diagnostic| document.position(found.range.start(), Encoding::Utf8).line + 1;
    lint::diagnostics(document).iter().map(|found| (line(found), found.rule.name)).collect()
}
