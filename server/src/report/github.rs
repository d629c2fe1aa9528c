//! `github`: workflow commands, which GitHub Actions turns into annotations.

use analysis::Severity;

use super::{FileReport, Finding, inert};

pub(super) fn render(file: &FileReport) -> String {
    let path = super::in_repository(&file.path, "GITHUB_WORKSPACE");
    let (name, path) = (super::name(&path), property(&path.to_string_lossy()));
    let annotation = |finding: &Finding| {
        let level = match finding.rule.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Hint => "notice",
        };
        let (code, start, end) = (finding.rule.name, finding.span.start, finding.span.end);
        let mut place = format!("file={path},line={},endLine={}", start.row, end.row);
        // GitHub takes columns only within one line.
        if start.row == end.row {
            place += &format!(",col={},endColumn={}", start.column, end.column);
        }
        // The log shows only the message, so it repeats the place.
        let message = format!("{name}:{}:{}: {}", start.row, start.column, finding.explanation());
        format!("::{level} title=irlens ({code}),{place}::{}\n", data(&message))
    };
    let failure = |failure: &String| {
        format!("::error title=irlens,file={path}::{}\n", data(&format!("{name}: {failure}")))
    };
    file.findings.iter().map(annotation).chain(file.failures.iter().map(failure)).collect()
}

fn data(text: &str) -> String {
    inert::argument(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
