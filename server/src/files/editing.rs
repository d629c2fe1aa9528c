//! Changing a file's bytes, in its own line ends.

use document::{Diagnostic, Edit, Fix, Rule};
use syntax::TextRange;
pub(crate) use syntax::lines::LineEnd;

/// The fixes that can be made at once. Each claims all from its first edit to its last, as what
/// lies between is what it assumes.
pub(crate) fn disjoint_fixes<'a>(
    offered: impl Iterator<Item = &'a Diagnostic>,
) -> Vec<(&'static Rule, &'a Fix)> {
    let claim = |diagnostic: &'a Diagnostic| {
        let fix = diagnostic.fix.as_ref()?;
        let range = fix.edits.iter().map(|edit| edit.range).reduce(TextRange::cover)?;
        Some((range, diagnostic.rule, fix))
    };
    let mut claims: Vec<_> = offered.filter_map(claim).collect();
    claims.sort_by_key(|(range, ..)| range.start());
    claims.dedup_by(|(next, ..), (kept, ..)| next.start() <= kept.end());
    claims.into_iter().map(|(_, rule, fix)| (rule, fix)).collect()
}

/// `bytes` with disjoint `edits` made, and new lines ended as the file's are.
pub(crate) fn edited<'a>(bytes: &[u8], edits: impl IntoIterator<Item = &'a Edit>) -> Vec<u8> {
    let line_end = LineEnd::of(bytes);
    if line_end == LineEnd::Lf {
        return Edit::apply(bytes, edits);
    }
    let adapted = |edit: &Edit| {
        let content = line_end.adapt(&edit.content);
        let splits_line_end =
            line_end == LineEnd::CrLf && bytes[..edit.range.start().into()].ends_with(b"\r");
        let rest = content.strip_prefix('\r').filter(|_| splits_line_end);
        Edit::replace(edit.range, rest.unwrap_or(&content))
    };
    Edit::apply(bytes, &edits.into_iter().map(adapted).collect::<Vec<_>>())
}
