//! Optimization remarks, shown on their lines.

use document::listing::Entry;
use itertools::Itertools;
use protocol::tools::{Remark, RemarkKind};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use syntax::lines::LineTable;

use crate::generated_text::GeneratedText;
use crate::input::{ToolInput, bare_name};

/// The passes and the kinds whose remarks are wanted. An empty list stands for all.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RemarkFilter {
    #[serde(rename = "remarkPasses", skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<String>,
    #[serde(rename = "remarkKinds", skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<RemarkKind>,
}

impl RemarkFilter {
    pub fn keeps(&self, remark: &Remark) -> bool {
        (self.passes.is_empty() || self.passes.contains(&remark.pass))
            && (self.kinds.is_empty() || self.kinds.contains(&remark.kind))
    }
}

/// The first of the remarks that say the same about one function, with the lines of the others.
pub fn folded(remarks: &[Remark]) -> Vec<(&Remark, Vec<u32>)> {
    let (mut groups, mut indices) = (Vec::<(&Remark, Vec<u32>)>::new(), FxHashMap::default());
    for remark in remarks {
        let key = (&remark.function, remark.kind, &remark.pass, &remark.text);
        let index = *indices.entry(key).or_insert(groups.len());
        match groups.get_mut(index) {
            Some((_, repeats)) => repeats.push(remark.line),
            None => groups.push((remark, Vec::new())),
        }
    }
    groups
}

/// The input's text, with each remark as a comment under its line. A remark about code that was
/// inlined from elsewhere follows the text.
pub fn annotate(input: &ToolInput, remarks: &[Remark]) -> GeneratedText {
    let mut by_line = remarks.iter().into_group_map_by(|remark| remark.line - 1);
    let first = LineTable::new(&input.bytes).line_of(input.excerpt_range().start());
    let (excerpt, mut view) = (input.excerpt(), GeneratedText::default());
    for (line, &source) in syntax::lines::split(&excerpt).zip(&input.source_lines[first..]) {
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

/// Sorts `remarks` by line, each once. One that has no line gets that of its function's header.
pub(crate) fn in_order(input: &ToolInput, remarks: Vec<Remark>) -> Vec<Remark> {
    let (listing, lines) = (input.listing(), LineTable::new(&input.bytes));
    let header = |function: &Entry| {
        let line = input.source_lines[lines.line_of(function.range.start())] + 1;
        (bare_name(&listing.exact_text(function.name)), line)
    };
    let headers: FxHashMap<String, u32> = listing.functions().map(header).collect();
    let with_line = |remark: Remark| match remark.line {
        0 => Remark { line: headers.get(&remark.function).copied().unwrap_or(1), ..remark },
        _ => remark,
    };
    remarks.into_iter().map(with_line).unique().sorted_by_key(|remark| remark.line).collect()
}
