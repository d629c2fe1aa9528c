//! `gitlab`: a Code Quality report.

use std::path::Path;

use document::Severity;
use serde_json::{Value, json};

use super::repository::Repository;
use super::{FileReport, LocatedDiagnostic, json};

pub(super) fn render(files: &[FileReport]) -> String {
    let repository = Repository::of(files);
    let issues = files.iter().flat_map(|file| {
        file.diagnostics.iter().map(|diagnostic| issue(&repository, &file.path, diagnostic))
    });
    json::text(&json::Array(issues))
}

fn issue(repository: &Repository, path: &Path, diagnostic: &LocatedDiagnostic) -> Value {
    let LocatedDiagnostic { rule, severity, message, span, .. } = diagnostic;
    json!({
        "check_name": rule.name,
        "description": message,
        "fingerprint": diagnostic.fingerprint(repository, path),
        "severity": match severity {
            Severity::Error => "critical",
            Severity::Warning => "major",
            Severity::Hint => "info",
        },
        "location": {
            "path": repository.path(path).to_string_lossy(),
            "lines": { "begin": span.start.row, "end": span.last_row() },
        },
    })
}
