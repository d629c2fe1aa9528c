//! `sarif`: SARIF 2.1.0.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use document::{Applicability, Rule, Severity};
use itertools::Itertools;
use lint::rules;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::located::{Fix, Span};
use super::repository::Repository;
use super::{FileReport, LocatedDiagnostic, json};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The name under which a log gives the repository's root.
const ROOT: &str = "%SRCROOT%";

#[derive(Serialize)]
struct Log<Results> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<Results>; 1],
}

#[derive(Serialize)]
struct Run<Results> {
    #[serde(flatten)]
    settings: Value,
    results: Results,
}

pub(super) fn render(files: &[FileReport], is_complete: bool) -> String {
    // Code scanning expects the same rules from each run, whatever it found.
    let rules = &rules::all().sorted_by_key(|rule| rule.name).collect_vec();
    let repository = &Repository::of(files);
    let roots = repository.root.iter().map(|root| (ROOT, json!({ "uri": uri(&root.join("")) })));
    let results = files.iter().flat_map(|file| {
        let artifact = artifact(repository, &file.path);
        file.diagnostics.iter().map(move |it| result(repository, &file.path, &artifact, it, rules))
    });
    let notifications = files.iter().flat_map(|file| {
        file.failures.iter().map(|failure| {
            let artifact = artifact(repository, &file.path);
            let location = json!({ "physicalLocation": { "artifactLocation": artifact } });
            json!({ "level": "error", "message": message(failure), "locations": [location] })
        })
    });
    let settings = json!({
        "tool": { "driver": {
            "name": "irlens",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules.iter().copied().map(descriptor).collect_vec(),
        } },
        "invocations": [{
            "executionSuccessful": is_complete,
            "toolExecutionNotifications": notifications.collect_vec(),
        }],
        "originalUriBaseIds": Value::from_iter(roots),
        "defaultEncoding": "utf-8",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "columnKind": "unicodeCodePoints",
    });
    json::text(&Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run { settings, results: json::Array(results) }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    let (summary, page) = (braced(&super::rule::summary(rule)), braced(&super::rule::page(rule)));
    json!({
        "id": rule.name,
        "name": rule.name,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": summary },
        "help": { "text": page, "markdown": page },
        "defaultConfiguration": { "level": level(rule.severity) },
        "properties": { "tags": [rule.group.name()] },
    })
}

fn result(
    repository: &Repository,
    path: &Path,
    artifact: &Value,
    diagnostic: &LocatedDiagnostic,
    rules: &[&Rule],
) -> Value {
    let location = |span| json!({ "artifactLocation": artifact, "region": region(span) });
    let related = diagnostic.related.iter().enumerate().map(|(id, it)| {
        let mut place = location(it.span);
        if let Some(path) = &it.filename {
            place["artifactLocation"] = self::artifact(repository, path);
        }
        json!({ "id": id, "message": message(&it.message), "physicalLocation": place })
    });
    let fixes = diagnostic.fix.iter().filter(|fix| !fix.edits.is_empty());
    json!({
        "ruleId": diagnostic.rule.name,
        "ruleIndex": rules.partition_point(|rule| rule.name < diagnostic.rule.name),
        "level": level(diagnostic.severity),
        "message": message(&diagnostic.explanation()),
        "locations": [{ "physicalLocation": location(diagnostic.span) }],
        "partialFingerprints": { "irlens/v1": diagnostic.fingerprint(repository, path) },
        "relatedLocations": related.collect_vec(),
        "fixes": fixes.map(|it| fix(artifact, it)).collect_vec(),
    })
}

fn fix(artifact: &Value, fix: &Fix) -> Value {
    let replacements = fix.edits.iter().map(|edit| {
        json!({ "deletedRegion": region(edit.span), "insertedContent": { "text": edit.content } })
    });
    let change =
        json!({ "artifactLocation": artifact, "replacements": replacements.collect_vec() });
    json!({
        "description": message(&fix.message),
        "artifactChanges": [change],
        "properties": { "safe": fix.applicability == Applicability::Safe },
    })
}

fn artifact(repository: &Repository, path: &Path) -> Value {
    let path = repository.path(path);
    match repository.root {
        Some(_) if path.is_relative() => json!({ "uri": uri(&path), "uriBaseId": ROOT }),
        _ => json!({ "uri": uri(&path) }),
    }
}

fn uri(path: &Path) -> String {
    let scheme = if path.is_absolute() { "file://" } else { "" };
    format!("{scheme}{}", percent_encode(path.as_os_str().as_bytes(), ESCAPED))
}

fn region(Span { start, end }: Span) -> Value {
    json!({
        "startLine": start.row,
        "startColumn": start.column,
        "endLine": end.row,
        "endColumn": end.column,
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "note",
    }
}

/// A message, escaped: even in plain text, SARIF reads `[text](target)` as a link.
fn message(text: &str) -> Value {
    let text = if text.contains("](") {
        text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")
    } else {
        text.into()
    };
    json!({ "text": braced(&text) })
}

/// Doubles braces, as a single one would start a placeholder.
fn braced(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
