//! `concise`: one line for each diagnostic, as compilers print them.

use super::{FileReport, LocatedDiagnostic, inert};

pub(super) fn render(file: &FileReport) -> String {
    let name = super::name(&file.path);
    let line = |LocatedDiagnostic { rule, severity, message, span, .. }: &LocatedDiagnostic| {
        let (row, column, severity) = (span.start.row, span.start.column, severity.name());
        format!("{name}:{row}:{column}: {severity}[{}]: {}\n", rule.name, inert::line(message))
    };
    file.diagnostics.iter().map(line).collect()
}
