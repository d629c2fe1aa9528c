//! Generated text that knows where its lines came from.

use serde::Serialize;

/// A text that irlens made from a document, such as its assembly.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GeneratedText {
    pub text: String,
    /// For each line, the document's line that it comes from. Both count from 0. May be empty.
    pub source_lines: Vec<Option<u32>>,
    /// Lines that stand out, each with a word that says why, such as `spill` or `reload`.
    pub marks: Vec<(u32, &'static str)>,
}

impl From<String> for GeneratedText {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl GeneratedText {
    pub fn push(&mut self, line: &str, source: Option<u32>, mark: Option<&'static str>) {
        self.marks.extend(mark.map(|mark| (self.source_lines.len() as u32, mark)));
        self.source_lines.push(source);
        self.text.push_str(line);
        self.text.push('\n');
    }
}
