//! Generated text that knows where its lines came from.

#[derive(Clone, Debug, Default)]
pub struct View {
    pub text: String,
    /// For each line, the document's line that it comes from. Both count from 0.
    pub source_lines: Vec<Option<u32>>,
    /// Lines that stand out, each with a word that says why.
    pub marks: Vec<(u32, &'static str)>,
}

impl View {
    pub fn push(&mut self, line: &str, source: Option<u32>, mark: Option<&'static str>) {
        self.marks.extend(mark.map(|mark| (self.source_lines.len() as u32, mark)));
        self.source_lines.push(source);
        self.text.push_str(line);
        self.text.push('\n');
    }
}
