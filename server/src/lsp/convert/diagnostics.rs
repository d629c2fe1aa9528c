//! Diagnostics, in the form that the client takes.

use std::path::Path;

use document::{Diagnostic, Document, Excerpt, Severity};
use itertools::Itertools;
use tower_lsp_server::ls_types::{
    DiagnosticSeverity, {self as lsp},
};

use super::capabilities::{Capabilities, has};
use super::markdown::unmarked;
use super::positions;

const SOURCE: &str = "irlens";

/// A message about a whole document.
pub fn notice(message: String) -> lsp::Diagnostic {
    let (severity, source) = (Some(DiagnosticSeverity::INFORMATION), Some(SOURCE.into()));
    lsp::Diagnostic { severity, source, message: unmarked(&message), ..Default::default() }
}

/// Converts a diagnostic of the document at `uri`.
pub fn convert(
    client: &Capabilities,
    uri: &lsp::Uri,
    document: &Document,
    diagnostic: &Diagnostic,
) -> lsp::Diagnostic {
    let range = |range| positions::range(document, range, client.encoding());
    let (linked, quoted) = if takes_related(client) {
        (&diagnostic.related[..], &[][..])
    } else {
        (&[][..], &diagnostic.related[..])
    };
    let notes = quoted.iter().map(|related| {
        format!("line {}: {}", range(related.range).start.line + 1, related.message)
    });
    let (linked_elsewhere, quoted_elsewhere): (Vec<_>, Vec<_>) =
        diagnostic.elsewhere.iter().partition(|_| takes_related(client));
    let notes =
        notes.chain(quoted_elsewhere.iter().map(|it| {
            format!("{}:{}: {}", it.path.display(), it.excerpt.start.line + 1, it.message)
        }));
    let notes = notes.collect_vec();
    let related = linked.iter().map(|related| lsp::DiagnosticRelatedInformation {
        location: lsp::Location::new(uri.clone(), range(related.range)),
        message: unmarked(&related.message),
    });
    let elsewhere = linked_elsewhere.iter().filter_map(|it| {
        let location = excerpt_location(&it.path, &it.excerpt)?;
        Some(lsp::DiagnosticRelatedInformation { location, message: unmarked(&it.message) })
    });
    let related = related.chain(elsewhere).collect_vec();
    let help = diagnostic.help.as_ref().map(|help| format!("help: {help}"));
    let lines = [&diagnostic.message].into_iter().chain(&diagnostic.label);
    let rule = diagnostic.rule.name;
    let is_dead_code = diagnostic.rule.has(document::Tag::Unnecessary);
    lsp::Diagnostic {
        range: range(diagnostic.range),
        severity: Some(match document.options().shown_severity(diagnostic) {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(lsp::NumberOrString::String(rule.into())),
        source: Some(SOURCE.into()),
        message: unmarked(&lines.chain(&notes).chain(&help).join("\n")),
        related_information: (!related.is_empty()).then_some(related),
        tags: (is_dead_code && takes_tags(client)).then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}

pub fn excerpt_location(path: &Path, excerpt: &Excerpt) -> Option<lsp::Location> {
    let [start, end] =
        [excerpt.start, excerpt.end].map(|it| lsp::Position::new(it.line, it.column));
    Some(lsp::Location::new(lsp::Uri::from_file_path(path)?, lsp::Range::new(start, end)))
}

fn takes_related(client: &Capabilities) -> bool {
    has!(client.text_document, publish_diagnostics.related_information)
        || client.pulls_diagnostics() && has!(client.text_document, diagnostic.related_information)
}

/// A client that takes any tag must cope with those that it does not list.
fn takes_tags(client: &Capabilities) -> bool {
    let pushed = client.text_document.publish_diagnostics.as_ref();
    let pulled = client.text_document.diagnostic.as_ref().filter(|_| client.pulls_diagnostics());
    pushed.is_some_and(|it| it.tag_support.is_some())
        || pulled.is_some_and(|it| it.tag_support.is_some())
}
