//! The parser, lowering, the verifier, the lints and an edit.

#![no_main]

use std::sync::Arc;

use document::{Edit, Options, decode};
use syntax::{TextRange, TextSize};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes);
    let options = Arc::new(Options { rules: lint::rules::all().collect(), ..Options::default() });
    let document = lint::analyse(&text, options.clone());
    assert_eq!(document.text(), text);
    for item in document.modules().flat_map(|module| module.items()) {
        assert_eq!(item.parse().syntax().text(), item.text());
    }
    let diagnostics = lint::diagnostics(&document);
    for diagnostic in &diagnostics {
        document.slice(diagnostic.range);
        diagnostic.fix.iter().for_each(|fix| drop(Edit::apply(bytes, &fix.edits)));
    }

    // Typing the middle of the text into the rest gives the same document.
    let [start, end] = [4, 5].map(|ninths| text.floor_char_boundary(text.len() * ninths / 9));
    let mut typed = lint::analyse(&[&text[..start], &text[end..]].concat(), options);
    typed.edit(TextRange::empty(TextSize::new(start as u32)), &text[start..end]);
    assert_eq!(lint::diagnostics(&typed), diagnostics);
});
