//! The parser, lowering, the verifier, the lints and an edit.

#![no_main]

use std::sync::Arc;

use analysis::rules::RuleSet;
use analysis::{Document, Edit, Options, TextRange, TextSize, decode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes);
    let options = Arc::new(Options { rules: RuleSet::all(), ..Options::default() });
    let document = Document::new(&text, options.clone());
    assert_eq!(document.text(), text);
    for item in document.modules().flat_map(|module| module.items()) {
        assert_eq!(item.parse().syntax().text(), item.text());
    }
    let diagnostics = document.diagnostics();
    for diagnostic in &diagnostics {
        document.slice(diagnostic.range);
        diagnostic.fix.iter().for_each(|fix| drop(Edit::apply(bytes, &fix.edits)));
    }

    // Typing the middle of the text into the rest gives the same document.
    let [start, end] = [4, 5].map(|ninths| text.floor_char_boundary(text.len() * ninths / 9));
    let mut typed = Document::new(&[&text[..start], &text[end..]].concat(), options);
    typed.edit(TextRange::empty(TextSize::new(start as u32)), &text[start..end]);
    assert_eq!(typed.diagnostics(), diagnostics);
});
