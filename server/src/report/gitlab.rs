//! `gitlab`: a Code Quality report.

use document::Severity;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::repository::Repository;
use super::{FileReport, LocatedDiagnostic, json};

pub(super) fn render(files: &[FileReport]) -> String {
    let repository = Repository::of(files);
    json::text(&files.iter().flat_map(|file| issues(&repository, file)).collect::<Vec<_>>())
}

fn issues(repository: &Repository, file: &FileReport) -> Vec<Value> {
    let path = repository.path(&file.path);
    let path = path.to_string_lossy();
    let mut occurrences = FxHashMap::<String, u32>::default();
    let issue = |LocatedDiagnostic { rule, severity, message, span, .. }: &LocatedDiagnostic| {
        // GitLab compares branches by fingerprint, so it leaves out the line, which other edits
        // move.
        let identity = format!("{path}\0{}\0{message}", rule.name);
        let occurrence = occurrences.entry(identity.clone()).or_default();
        *occurrence += 1;
        let fingerprint = xxh3_128(format!("{identity}\0{occurrence}").as_bytes());
        json!({
            "check_name": rule.name,
            "description": message,
            "fingerprint": format!("{fingerprint:032x}"),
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
