//! The formatter and the upgrader. A second run of either changes nothing.

#![no_main]

use document::{Edit, decode};
use syntax::TextRange;

fn format(text: &str) -> String {
    let document = document::parse(text);
    let edits = ide::format::edits(&document, TextRange::up_to(document.end()));
    String::from_utf8(Edit::apply(text.as_bytes(), &edits)).unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes);
    for rewrite in [format, upgrade::text] {
        let once = rewrite(&text);
        assert_eq!(rewrite(&once), once);
    }
});
