//! Which of LLVM's faults our engine has already reported.
//!
//! The two word a fault differently, so it is recognized by its lines. Two faults seldom share a
//! line, and where they do, the second shows once the first is mended.

use document::{Diagnostic, Document, Encoding};
use syntax::{TextRange, TextSize};

use super::placing::LlvmDiagnostic;
use crate::rules::llvm::llvm_parser;

/// `errors` are in the order of the text.
pub(super) fn drop_repeats(
    faults: &mut Vec<LlvmDiagnostic>,
    errors: &[Diagnostic],
    document: &Document,
) {
    let reported = Lines::new(document, errors.iter().map(|error| error.range));
    let related = errors.iter().flat_map(|error| &error.related);
    let related = Lines::new(document, related.map(|related| related.range));
    let sweeping = errors.iter().filter(|error| error.rule.has(document::Tag::ModuleWide));
    let sweeping: Vec<TextSize> = sweeping.map(|error| error.range.start()).collect();
    let follows_sweeping = |range: TextRange| {
        let before = &sweeping[..sweeping.partition_point(|&start| start <= range.end())];
        let module = document.context_at(range.start()).map(|context| context.module.range());
        before.last().zip(module).is_some_and(|(&start, module)| module.contains(start))
    };
    faults.retain(|LlvmDiagnostic { diagnostic, surroundings }| {
        // Where a use and a definition conflict, LLVM's parser blames whichever comes second.
        let is_explained = diagnostic.rule == &llvm_parser::RULE
            && (related.meet(diagnostic.range) || follows_sweeping(diagnostic.range));
        !is_explained && !surroundings.iter().any(|&range| reported.meet(range))
    });
}

struct Lines<'a> {
    document: &'a Document,
    /// First and last lines, sorted and disjoint.
    spans: Vec<(u32, u32)>,
}

impl<'a> Lines<'a> {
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

    fn meet(&self, range: TextRange) -> bool {
        let (first, last) = span(self.document, range);
        let next = self.spans.partition_point(|&(_, end)| end < first);
        self.spans.get(next).is_some_and(|&(start, _)| start <= last)
    }
}

fn span(document: &Document, range: TextRange) -> (u32, u32) {
    let line = |offset| document.position(offset, Encoding::Utf8).line;
    (line(range.start()), line(range.end()))
}
