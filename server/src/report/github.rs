//! `github`: workflow commands, which GitHub Actions turns into annotations.

use std::path::Path;

use document::Severity;
use document::wording::{counted, listed};

use super::repository::Repository;
use super::{FileReport, LocatedDiagnostic, inert};

/// How many annotations of each level GitHub shows for one step. The rest are only in the log.
const MAX_ANNOTATIONS: usize = 10;

/// The files that were not checked, then errors, warnings and hints.
pub(super) fn render(files: &[FileReport]) -> String {
    let repository = Repository::of(files);
    let (mut failures, mut errors, mut warnings, mut hints) = (vec![], vec![], vec![], vec![]);
    for file in files {
        let path = repository.path(&file.path);
        failures.extend(file.failures.iter().map(|reason| failure(&path, reason)));
        for diagnostic in &file.diagnostics {
            let (commands, level) = match diagnostic.severity {
                Severity::Error => (&mut errors, "error"),
                Severity::Warning => (&mut warnings, "warning"),
                Severity::Hint => (&mut hints, "notice"),
            };
            commands.push(annotation(level, &path, diagnostic));
        }
    }
    let overflow = overflow(failures.len() + errors.len(), warnings.len(), hints.len());
    [failures, errors, warnings, Vec::from_iter(overflow), hints].concat().concat()
}

/// A notice of how many annotations GitHub leaves out. It takes the place of one hint.
fn overflow(errors: usize, warnings: usize, hints: usize) -> Option<String> {
    if errors.max(warnings).max(hints) <= MAX_ANNOTATIONS {
        return None;
    }
    let levels = [(errors, "more error"), (warnings, "more warning"), (hints + 1, "more hint")];
    let left = levels.into_iter().filter(|&(count, _)| count > MAX_ANNOTATIONS);
    let left: Vec<String> =
        left.map(|(count, noun)| counted(count - MAX_ANNOTATIONS, noun)).collect();
    Some(format!(
        "::notice title=irlens::GitHub shows {MAX_ANNOTATIONS} annotations of each level; the log has {}\n",
        listed(&left, "and")
    ))
}

fn annotation(level: &str, path: &Path, diagnostic: &LocatedDiagnostic) -> String {
    let (code, start, end) = (diagnostic.rule.name, diagnostic.span.start, diagnostic.span.end);
    let (file, last_row) = (property(&path.to_string_lossy()), diagnostic.span.last_row());
    let mut location = format!("file={file},line={},endLine={last_row}", start.row);
    // GitHub takes columns only within one line.
    if start.row == end.row {
        location += &format!(",col={},endColumn={}", start.column, end.column);
    }
    // The log shows only the message, so it repeats the place.
    let name = super::name(path);
    let message = format!("{name}:{}:{}: {}", start.row, start.column, diagnostic.explanation());
    format!("::{level} title=irlens ({code}),{location}::{}\n", data(&message))
}

fn failure(path: &Path, reason: &str) -> String {
    let (file, name) = (property(&path.to_string_lossy()), super::name(path));
    format!("::error title=irlens,file={file}::{}\n", data(&format!("{name}: {reason}")))
}

fn data(text: &str) -> String {
    inert::argument(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
