//! `json`: one array.

use std::borrow::Cow;

use analyses::profile::SourceLine;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<SourceLine>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    metrics: Map<String, Value>,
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
            function: diagnostic.function.as_deref(),
            source: diagnostic.source.as_ref().map(SourceLine::from),
            metrics: diagnostic.metrics.iter().map(metric).collect(),
        })
    });
    text(&Array(records))
}

fn metric(&(ref name, hundredths): &(String, i64)) -> (String, Value) {
    let is_whole = hundredths % 100 == 0;
    (
        name.into(),
        if is_whole { (hundredths / 100).into() } else { (hundredths as f64 / 100.0).into() },
    )
}

/// An array whose elements are made one at a time, as they are written.
pub(super) struct Array<Elements>(pub Elements);

impl<Elements: Iterator<Item: Serialize> + Clone> Serialize for Array<Elements> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// `value` as indented JSON, with a last newline.
pub(crate) fn text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data always encodes") + "\n"
}
