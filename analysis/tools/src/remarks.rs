//! Optimization remarks, shown on their lines.

use itertools::Itertools;
use protocol::tools::Remark;

use crate::listing::Lines;
use crate::{GeneratedText, ToolInput};

/// The subject's text, with each remark as a comment under its line. A remark about code that was
/// inlined from elsewhere follows the text.
pub fn annotate(subject: &ToolInput, remarks: &[Remark]) -> GeneratedText {
    let mut by_line = remarks.iter().into_group_map_by(|remark| remark.line - 1);
    let first = Lines::new(&subject.bytes).of(subject.range_in_focus().start());
    let (excerpt, mut view) = (subject.excerpt(), GeneratedText::default());
    for (line, &source) in syntax::lines::split(&excerpt).zip(&subject.lines[first..]) {
        view.push(line, Some(source), None);
        for remark in by_line.remove(&source).unwrap_or_default() {
            view.push(&format!("  ; ^ {remark}"), Some(source), Some(remark.kind.name()));
        }
    }
    for remark in remarks.iter().filter(|remark| by_line.contains_key(&(remark.line - 1))) {
        let line = format!("; inlined from line {}: {remark}", remark.line);
        view.push(&line, Some(remark.line - 1), Some(remark.kind.name()));
    }
    view
}
