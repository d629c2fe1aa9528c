//! Changing a file's bytes, in its own line ends.

use std::borrow::Cow;

use analysis::rules::Rule;
use analysis::{Diagnostic, Edit, Fix, TextRange};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineEnd {
    Lf,
    CrLf,
}

impl LineEnd {
    /// The first line decides.
    pub fn of(bytes: &[u8]) -> Self {
        match memchr::memchr(b'\n', bytes) {
            Some(end) if bytes[..end].ends_with(b"\r") => Self::CrLf,
            _ => Self::Lf,
        }
    }

    /// As on the classic Mac OS. LLVM reads such a file, and numbers no lines in it.
    pub fn is_lone_return(bytes: &[u8]) -> bool {
        !bytes.contains(&b'\n') && bytes.trim_ascii_end().contains(&b'\r')
    }

    pub fn adapt(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Lf => text.into(),
            Self::CrLf => text.replace("\r\n", "\n").replace('\n', "\r\n").into(),
        }
    }
}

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
    if LineEnd::of(bytes) == LineEnd::Lf {
        return Edit::apply(bytes, edits);
    }
    let adapted = |edit: &Edit| {
        let content = LineEnd::CrLf.adapt(&edit.content);
        let follows_return = bytes[..edit.range.start().into()].ends_with(b"\r");
        let rest = content.strip_prefix('\r').filter(|_| follows_return);
        Edit::replace(edit.range, rest.unwrap_or(&content))
    };
    Edit::apply(bytes, &edits.into_iter().map(adapted).collect::<Vec<_>>())
}
