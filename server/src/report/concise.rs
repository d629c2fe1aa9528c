//! `concise`: one line for each diagnostic, as compilers print them.

use super::{FileReport, Finding, inert};

pub(super) fn render(file: &FileReport) -> String {
    let name = super::name(&file.path);
    let line = |Finding { rule, message, span, .. }: &Finding| {
        let (row, column, severity) = (span.start.row, span.start.column, rule.severity.name());
        format!("{name}:{row}:{column}: {severity}[{}]: {}\n", rule.name, inert::line(message))
    };
    file.findings.iter().map(line).collect()
}
