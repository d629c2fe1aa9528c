//! `gitlab`: a Code Quality report.

use document::Severity;
use serde_json::{Value, json};

use super::repository::Repository;
use super::{FileReport, LocatedDiagnostic, json};

pub(super) fn render(files: &[FileReport]) -> String {
    let repository = Repository::of(files);
    json::text(&files.iter().flat_map(|file| issues(&repository, file)).collect::<Vec<_>>())
}

fn issues(repository: &Repository, file: &FileReport) -> Vec<Value> {
    let path = repository.path(&file.path);
    let path = path.to_string_lossy();
    let issue = |diagnostic @ LocatedDiagnostic { rule, severity, message, span, .. }: &LocatedDiagnostic| {
        json!({
            "check_name": rule.name,
            "description": message,
            "fingerprint": diagnostic.fingerprint(repository, &file.path),
            "severity": match severity {
                Severity::Error => "critical",
                Severity::Warning => "major",
                Severity::Hint => "info",
            },
            "location": { "path": path, "lines": { "begin": span.start.row, "end": span.last_row() } },
        })
    };
    file.diagnostics.iter().map(issue).collect()
}
