//! What a finding means in a lit test, which holds errors and odd code on purpose.

use document::lit::Reading;
use document::{Diagnostic, Document, Group, Severity};
use rustc_hash::FxHashSet;

const UNREAD: &str = "no RUN line reads this text as IR, as it stands, so it is not judged; \
    `--ignore-run-lines` reports every error";

/// Makes a hint of each finding that the test may well intend.
pub(crate) fn soften(document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    if !document.follows_run_lines() {
        return;
    }
    let mut unread_parts = FxHashSet::default();
    diagnostics.retain_mut(|diagnostic| {
        if diagnostic.rule.severity != Severity::Error {
            if diagnostic.rule.group != Group::Lit {
                diagnostic.severity = Severity::Hint;
            }
            return true;
        }
        let part = document.module_at(diagnostic.range.start()).unwrap_or(document.first_part());
        let (opening, help, is_shown) = match part.reading() {
            _ if !diagnostic.is_rejection() => return true,
            Reading::Judged => return true,
            Reading::Rejected => ("expected by the test", None, true),
            Reading::Unread => ("not judged", Some(UNREAD), unread_parts.insert(part.range())),
        };
        diagnostic.message = format!("{opening}: {}", diagnostic.message);
        (diagnostic.severity, diagnostic.help) = (Severity::Hint, help.map(String::from));
        diagnostic.fix = None;
        is_shown
    });
}
