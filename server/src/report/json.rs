//! `json`: one array.

use std::borrow::Cow;

use serde::Serialize;

use super::FileReport;
use super::finding::{Fix, Related, Span};

#[derive(Serialize)]
struct Record<'a> {
    code: &'a str,
    severity: &'a str,
    message: &'a str,
    label: Option<&'a str>,
    help: Option<&'a str>,
    filename: Cow<'a, str>,
    #[serde(flatten)]
    span: Span,
    related: &'a [Related],
    fix: Option<&'a Fix>,
}

pub(super) fn render(files: &[FileReport]) -> String {
    let records = files.iter().flat_map(|file| {
        file.findings.iter().map(|finding| Record {
            code: finding.rule.name,
            severity: finding.rule.severity.name(),
            message: &finding.message,
            label: finding.label.as_deref(),
            help: finding.help.as_deref(),
            filename: file.path.to_string_lossy(),
            span: finding.span,
            related: &finding.related,
            fix: finding.fix.as_ref(),
        })
    });
    text(&records.collect::<Vec<_>>())
}

/// Indented, with a last newline.
pub(crate) fn text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data always encodes") + "\n"
}
