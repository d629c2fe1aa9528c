//! A diagnostic in rows and columns, which outlives its document.

use std::path::PathBuf;

use analyses::source::{SourcePlace, function_name};
use document::{
    Applicability, Diagnostic, Document, Elsewhere, Encoding, Position, Rule, Severity,
};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use syntax::lines::LineEnd;
use syntax::{TextRange, TextSize};

use super::identity::{Identities, Identity};

#[derive(Serialize, Deserialize)]
pub(crate) struct LocatedDiagnostic {
    #[serde(serialize_with = "rule_name", deserialize_with = "named_rule")]
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    pub label: Option<String>,
    pub help: Option<String>,
    pub span: Span,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
    /// Each figure's name, and its value in hundredths.
    pub metrics: Vec<(String, i64)>,
    /// The demangled name of the function that it is in.
    pub function: Option<String>,
    pub source: Option<SourcePlace>,
    pub identity: Identity,
    /// The `full` format, made while the text was at hand.
    pub excerpt: String,
}

/// A range whose end is exclusive.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Span {
    #[serde(rename = "location")]
    pub start: Location,
    #[serde(rename = "end_location")]
    pub end: Location,
}

/// A row and a column in characters, both from 1.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Location {
    pub row: u32,
    pub column: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Related {
    pub message: String,
    /// The file, if it is not the diagnostic's own.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "lossy")]
    pub filename: Option<PathBuf>,
    #[serde(flatten)]
    pub span: Span,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Fix {
    pub applicability: Applicability,
    pub message: String,
    pub edits: Vec<Edit>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Edit {
    pub content: String,
    #[serde(flatten)]
    pub span: Span,
}

/// Locates diagnostics. `bytes` are the document's, and give the line ends for the fixes' text.
pub(crate) fn locate(
    bytes: &[u8],
    document: &Document,
    diagnostics: &[Diagnostic],
) -> Vec<LocatedDiagnostic> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let line_end = LineEnd::of(bytes);
    let span = |range: TextRange| Span {
        start: location(document, range.start()),
        end: location(document, range.end()),
    };
    let related = |related: &document::Related| Related {
        message: related.message.clone(),
        filename: None,
        span: span(related.range),
    };
    let edit = |edit: &document::Edit| Edit {
        content: line_end.adapt(&edit.content).into(),
        span: span(edit.range),
    };
    let fix = |fix: &document::Fix| Fix {
        applicability: fix.applicability,
        message: fix.message.clone(),
        edits: fix.edits.iter().map(edit).collect(),
    };
    let elsewhere = |Elsewhere { path, excerpt, message }: &Elsewhere| Related {
        message: message.clone(),
        filename: Some(path.clone()),
        span: Span { start: excerpt.start.into(), end: excerpt.end.into() },
    };
    let mut identities = Identities::new(document);
    let diagnostic = |diagnostic: &Diagnostic| LocatedDiagnostic {
        rule: diagnostic.rule,
        severity: document.options().shown_severity(diagnostic),
        message: diagnostic.message.clone(),
        label: diagnostic.label.clone(),
        help: diagnostic.help.clone(),
        span: span(diagnostic.range),
        related: (diagnostic.related.iter().map(related))
            .chain(diagnostic.elsewhere.as_deref().map(elsewhere))
            .collect(),
        fix: diagnostic.fix.as_ref().map(fix),
        metrics: diagnostic.metrics.iter().map(|it| (it.name.into(), it.hundredths)).collect(),
        function: None,
        source: None,
        identity: identities.next(diagnostic),
        excerpt: String::new(),
    };
    diagnostics.iter().map(diagnostic).collect()
}

/// Gives the located form of each diagnostic its function, and its place in the source.
pub(crate) fn add_context(
    document: &Document,
    diagnostics: &[Diagnostic],
    located: &mut [LocatedDiagnostic],
) {
    for (diagnostic, located) in diagnostics.iter().zip(located) {
        let Some(context) = document.context_at(diagnostic.range.start()) else { continue };
        let offset = diagnostic.range.start() - context.item.start;
        if context.item.entity_range.contains(offset) {
            let own = diagnostic.source.and_then(|key| SourcePlace::of_node(context.module, key));
            located.source = own.or_else(|| SourcePlace::at(&context, offset));
            located.function = function_name(&context.item);
        }
    }
}

pub(super) fn location(document: &Document, offset: TextSize) -> Location {
    document.position(offset, Encoding::Characters).into()
}

impl From<Position> for Location {
    fn from(Position { line, column }: Position) -> Self {
        Self { row: line + 1, column: column + 1 }
    }
}

impl Span {
    /// The last row that holds a part of the span.
    pub(super) fn last_row(self) -> u32 {
        self.start.row.max(self.end.row - u32::from(self.end.column == 1))
    }
}

impl LocatedDiagnostic {
    /// All that the diagnostic says, a line for each part, for formats that have one field for it.
    pub(super) fn explanation(&self) -> String {
        let related = self.related.iter();
        let related = related.map(|it| match &it.filename {
            Some(path) => format!("{}:{}: {}", super::name(path), it.span.start.row, it.message),
            None => format!("line {}: {}", it.span.start.row, it.message),
        });
        let help = self.help.iter().map(|help| format!("help: {help}"));
        let own = [&self.message].into_iter().chain(&self.label).cloned();
        own.chain(related).chain(help).collect::<Vec<_>>().join("\n")
    }
}

fn rule_name<S: Serializer>(rule: &&'static Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.name)
}

fn named_rule<'de, D: Deserializer<'de>>(deserializer: D) -> Result<&'static Rule, D::Error> {
    lint::rules::find(&String::deserialize(deserializer)?)
        .ok_or_else(|| D::Error::custom("no such rule"))
}

fn lossy<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}
