//! Which of LLVM's errors our engine has already reported.
//!
//! The two word an error differently, so it is recognized by its lines. Two errors seldom share a
//! line, and where they do, the second shows once the first is fixed.

use document::{Diagnostic, Document, Encoding};
use syntax::{TextRange, TextSize};

use super::diagnostics::LlvmDiagnostic;
use crate::rules::llvm::llvm_parser;

/// Drops each of `found` that repeats one of our `errors`, which are in the order of the text.
pub(super) fn drop_duplicates(
    found: &mut Vec<LlvmDiagnostic>,
    errors: &[Diagnostic],
    document: &Document,
) {
    let reported = LineSet::new(document, errors.iter().map(|error| error.range));
    let related = errors.iter().flat_map(|error| &error.related);
    let related = LineSet::new(document, related.map(|related| related.range));
    let module_wide = errors.iter().filter(|error| error.rule.has(document::Tag::ModuleWide));
    let module_wide: Vec<TextSize> = module_wide.map(|error| error.range.start()).collect();
    let follows_module_wide = |range: TextRange| {
        let before = &module_wide[..module_wide.partition_point(|&start| start <= range.end())];
        let module = document.context_at(range.start()).map(|context| context.module.range());
        before.last().zip(module).is_some_and(|(&start, module)| module.contains(start))
    };
    found.retain(|LlvmDiagnostic { diagnostic, surroundings }| {
        // Where a use and a definition conflict, LLVM's parser blames whichever comes second.
        let is_explained = diagnostic.rule == &llvm_parser::RULE
            && (related.touches(diagnostic.range) || follows_module_wide(diagnostic.range));
        !is_explained && !surroundings.iter().any(|&range| reported.touches(range))
    });
}

/// The lines that some ranges touch.
struct LineSet<'a> {
    document: &'a Document,
    /// First and last lines, sorted and disjoint.
    spans: Vec<(u32, u32)>,
}

impl<'a> LineSet<'a> {
    fn new(document: &'a Document, ranges: impl Iterator<Item = TextRange>) -> Self {
        let mut spans: Vec<_> = ranges.map(|range| span(document, range)).collect();
        spans.sort_unstable();
        spans.dedup_by(|(first, last), (_, end)| {
            let overlaps = first <= end;
            if overlaps {
                *end = (*last).max(*end);
            }
            overlaps
        });
        Self { document, spans }
    }

    fn touches(&self, range: TextRange) -> bool {
        let (first, last) = span(self.document, range);
        let next = self.spans.partition_point(|&(_, end)| end < first);
        self.spans.get(next).is_some_and(|&(start, _)| start <= last)
    }
}

fn span(document: &Document, range: TextRange) -> (u32, u32) {
    let line = |offset| document.position(offset, Encoding::Utf8).line;
    (line(range.start()), line(range.end()))
}
