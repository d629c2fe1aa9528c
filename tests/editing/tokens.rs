//! Semantic tokens and inlay hints.

use serde_json::{Value, json};
use testing::{Client, File};

use super::{DEBUG, NAMES, UNWIND, VALID, client, list, string};

/// Each token's bytes, and its type and modifiers with spaces between.
pub(super) fn decode(file: &File, data: &Value) -> Vec<(std::ops::Range<usize>, String)> {
    let legend = &file.client.capabilities["semanticTokensProvider"]["legend"];
    let (mut line, mut column) = (0, 0);
    let token = |fields: &[Value]| {
        let [down, right, length, class, bits] =
            [0, 1, 2, 3, 4].map(|at| fields[at].as_u64().unwrap());
        (line, column) = (line + down, right + if down == 0 { column } else { 0 });
        let [start, end] = [column, column + length].map(|character| {
            let position = json!({"line": line, "character": character});
            let offset = file.offset(&position);
            assert_eq!(file.position(offset), position);
            offset
        });
        let modifiers = list(&legend["tokenModifiers"]).iter().enumerate();
        let modifiers = modifiers.filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, name)| name);
        let words = std::iter::once(&legend["tokenTypes"][class as usize]).chain(modifiers);
        (start..end, words.map(string).collect::<Vec<_>>().join(" "))
    };
    list(data).chunks(5).map(token).collect()
}

fn all(file: &mut File) -> Vec<(std::ops::Range<usize>, String)> {
    let response = file.request("semanticTokens/full", Value::Null);
    decode(file, &response["data"])
}

#[track_caller]
fn assert_colours(text: &str, expectations: &[(&str, &str)]) {
    let mut client = client();
    let mut file = client.open(text);
    let tokens = all(&mut file);
    for (place, expected) in expectations {
        let cursor = file.at(place).cursor;
        let found = tokens.iter().find(|(range, _)| range.contains(&cursor));
        assert_eq!(found.map(|(_, colour)| colour.as_str()), Some(*expected), "{place}");
    }
}

#[test]
fn everything_but_punctuation_has_a_colour() {
    let mut client = client();
    for text in VALID {
        let mut file = client.open(text);
        let coloured: Vec<_> = all(&mut file).into_iter().map(|(range, _)| &text[range]).collect();
        let tokens = syntax::tokens(text).map(|token| &text[token.range]);
        let is_plain = |token: &str| {
            token.trim().is_empty()
                || "= , ... ( ) [ ] { } < >".split(' ').any(|mark| mark == token)
        };
        assert_eq!(coloured, tokens.filter(|token| !is_plain(token)).collect::<Vec<_>>());
        file.close();
    }
}

#[test]
fn a_name_is_coloured_by_what_it_stands_for() {
    assert_colours(
        NAMES,
        &[
            ("alloca $0%pair", "struct"),
            ("nsw i32 $0%count", "parameter"),
            ("%done =", "variable declaration"),
            ("%exit", "label"),
            ("@jump, $0%1", "label"),
            ("ptr $0@0", "variable static readonly"),
            ("@puts", "function"),
            ("@llvm.smax", "function defaultLibrary"),
            ("icmp", "keyword instruction"),
            ("nsw", "modifier"),
            ("nounwind", "decorator"),
            ("%4 = fadd", "variable declaration unused"),
        ],
    );
    assert_colours(UNWIND, &[("br label %9", "keyword instruction unreachable")]);
}

#[test]
fn tests_and_broken_lines_keep_their_colours() {
    assert_colours(
        "; RUN: opt %s\n; CHECK-NEXT: ret\ndefine void @f(i32 %n) {\n  %a = ad nsw i32 %n, 1\n/* a\nb */\n}\n",
        &[
            ("CHECK", "macro"),
            ("ret", "comment"),
            ("nsw $0i32", "type"),
            ("%n, 1", "parameter"),
            ("b */", "comment"),
        ],
    );
}

#[test]
fn a_range_has_the_tokens_that_the_whole_has_there() {
    let mut client = client();
    let mut file = client.open(NAMES);
    let (start, end) = (file.at("  %slot").cursor, file.at("  add i32 %0").cursor);
    let response = file.request("semanticTokens/range", json!({"range": file.range(start..end)}));
    let mut whole = all(&mut file);
    whole.retain(|(range, _)| (start..end).contains(&range.start));
    assert_eq!(decode(&file, &response["data"]), whole);
}

#[test]
fn a_delta_turns_the_old_tokens_into_the_new() {
    let mut client = client();
    let mut file = client.open(NAMES);
    let mut last = file.request("semanticTokens/full", Value::Null);
    let mut data = list(&last["data"]).to_vec();
    for (old, new) in [
        ("  ret i32 %i\n", "  %j = add i32 %i, 1\n  ret i32 %j\n"),
        ("@targets", "; @targets"),
        ("", ""),
    ] {
        let previous = json!({"previousResultId": last["resultId"]});
        last = file.replace(old, new).request("semanticTokens/full/delta", previous);
        for edit in last["edits"].as_array().unwrap() {
            let [start, count] =
                ["start", "deleteCount"].map(|key| edit[key].as_u64().unwrap() as usize);
            data.splice(start..start + count, list(&edit["data"]).iter().cloned());
        }
        assert_eq!(data, list(&file.request("semanticTokens/full", Value::Null)["data"]));
    }
    let unknown = file.request("semanticTokens/full/delta", json!({"previousResultId": "none"}));
    assert_eq!(data, list(&unknown["data"]));
}

/// The text, with each hint in it between `«` and `»`.
fn with_hints(mut client: Client, text: &str) -> String {
    let mut file = client.open(text);
    let mut hints = file.inlay_hints();
    hints.sort_by_key(|hint| file.offset(&hint["position"]));
    let mut shown = text.to_owned();
    for hint in hints.iter().rev() {
        shown.insert_str(file.offset(&hint["position"]), &format!("«{}»", string(&hint["label"])));
    }
    shown
}

#[test]
fn implicit_numbers_are_shown() {
    let expected = "define i32 @implicit(i32«%0», i1 %c) {«1:»
  «%2 =»call i32 @puts(ptr @0)
  br i1 %c, label %3, label %5
  «3:»«%4 =»add i32 %0, %2
  br label %5
  «5:»«%6 =»phi i32";
    let shown = with_hints(client(), NAMES);
    assert!(shown.contains(expected), "{shown}");
}

#[test]
fn a_source_line_is_shown_where_it_changes() {
    let shown = with_hints(client(), DEBUG);
    assert!(
        shown.contains("!dbg !8«twice.cpp:3»\n  %sum = add nsw i32 %read, %read, !dbg !8\n"),
        "{shown}"
    );
    let off = json!({"inlayHints": {"sourceLines": false, "implicitNumbers": false}});
    assert_eq!(with_hints(Client::launch().without_llvm().settings(off).start(), DEBUG), DEBUG);
}
