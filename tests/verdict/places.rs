//! Each of LLVM's findings stands on its line.
//!
//! A file in `cases/` ends such a line with `; error:` or `; warning:`, then what is underlined, in
//! backticks, if that matters, and then a part of the message.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use testing::{Client, llvm};

use super::{Found, LLVM_RULES, check};

struct Expected<'a> {
    row: usize,
    severity: &'a str,
    marked: Option<&'a str>,
    words: &'a str,
}

fn cases() -> impl Iterator<Item = (String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("verdict/cases");
    fs::read_dir(folder).unwrap().map(|entry| {
        let path = entry.unwrap().path();
        (path.display().to_string(), fs::read_to_string(path).unwrap())
    })
}

fn expectations(text: &str) -> Vec<Expected<'_>> {
    let expected = text.lines().zip(1..).filter_map(|(line, row)| {
        let (severity, rest) = line.split_once(" ; ")?.1.split_once(": ")?;
        let quoted = rest.strip_prefix('`').and_then(|rest| rest.split_once("` "));
        let (marked, words) = quoted.map_or((None, rest), |(marked, words)| (Some(marked), words));
        Some(Expected { row, severity, marked, words })
    });
    expected.collect()
}

#[track_caller]
fn assert_meets(name: &str, found: &[Found], expected: &[Expected]) {
    let rows = found.iter().map(|found| found.row);
    assert!(rows.eq(expected.iter().map(|expected| expected.row)), "{name}: {found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        let meets = found.severity == expected.severity
            && found.message.contains(expected.words)
            && expected.marked.is_none_or(|marked| found.marked == marked);
        assert!(meets, "{name}: {found:#?}");
    }
}

#[test]
fn each_finding_stands_where_expected() {
    for (name, text) in cases() {
        let expected = expectations(&text);
        assert_meets(&name, &check(&text, &["--select", LLVM_RULES]), &expected);
        let is_valid = expected.iter().all(|expected| expected.severity != "error");
        assert_eq!(llvm::error(&text).is_none(), is_valid, "{name}");
    }
}

#[test]
fn line_ends_and_undecodable_bytes_move_nothing() {
    for (name, text) in cases() {
        let saved = text.trim_end().replace('\n', "\r\n").replace("  ", "\t");
        let saved = [b"/* caf\xe9 */ ", saved.as_bytes()].concat();
        assert_meets(&name, &check(saved, &["--select", LLVM_RULES]), &expectations(&text));
    }
}

#[test]
fn the_cases_hold_thirty_faults_that_only_llvm_finds() {
    let found = cases().flat_map(|(_, text)| check(text, &["--select", "verify"]));
    let faults: BTreeSet<String> =
        found.filter(|found| found.code == "llvm-verifier").map(|found| found.message).collect();
    assert!(faults.len() >= 30, "{faults:#?}");
}

#[test]
fn a_dominance_fault_stands_on_the_use() {
    let text = "define i32 @f() {\n  %7 = add i32 %9, 1\n  %9 = add i32 1, 1\n  ret i32 %7\n}\n";
    let found = check(text, &["--select", LLVM_RULES]);
    assert_eq!(found.iter().map(|found| &found.marked).collect::<Vec<_>>(), ["%7 = add i32 %9, 1"]);
}

#[test]
fn a_text_that_ends_early_is_blamed_on_its_last_token() {
    let found = check("define void @f() {\n  ret void\n\n; the end\n", &["--select", LLVM_RULES]);
    assert_eq!((found[0].row, found[0].marked.as_str()), (2, "void"));
}

#[test]
fn the_server_places_findings_as_the_command_does() {
    let mut client = Client::start();
    for (number, (name, text)) in cases().enumerate() {
        let found = check(&text, &["--select", "verify,broken-debug-info"]);
        let diagnostics = client.open_as(&format!("{number}.ll"), &text).diagnostics();
        for found in found {
            let is_same = |shown: &Value| {
                shown["code"] == found.code && shown["range"]["start"]["line"] == found.row - 1
            };
            assert!(diagnostics.iter().any(is_same), "{name}: {found:?} in {diagnostics:#?}");
        }
    }
}
