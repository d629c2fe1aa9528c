//! `json`: one array.

use std::borrow::Cow;

use serde::Serialize;

use super::FileReport;
use super::located::{Fix, Related, Span};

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
        file.diagnostics.iter().map(|diagnostic| Record {
            code: diagnostic.rule.name,
            severity: diagnostic.severity.name(),
            message: &diagnostic.message,
            label: diagnostic.label.as_deref(),
            help: diagnostic.help.as_deref(),
            filename: file.path.to_string_lossy(),
            span: diagnostic.span,
            related: &diagnostic.related,
            fix: diagnostic.fix.as_ref(),
        })
    });
    text(&records.collect::<Vec<_>>())
}

/// `value` as indented JSON, with a last newline.
pub(crate) fn text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data always encodes") + "\n"
}
