//! A line ends at LF, at CRLF or at a lone CR, and the answers are the same for each.

use serde_json::{Value, json};
use testing::Client;

const TEXT: &str = "; A comment.
; arguments: 3
define i32 @f(i32 %n) {
entry:
  %low = and i32 %n, 15
  %sum = add i32 %low, 1
      %bad = udiv i32 %sum, 0
  ret i32 %bad
}
@g = common global i32 1
";

fn responses(line_end: &str) -> String {
    let mut client = Client::start();
    client.write("other.ll", &"; One.\n\n@elsewhere = global i32 0\n".replace('\n', line_end));
    let mut file = client.open(&TEXT.replace('\n', line_end));
    let rows = file.diagnostics().into_iter().filter(|found| found["severity"].as_u64() <= Some(2));
    assert_eq!(Vec::from_iter(rows.map(|found| found["range"]["start"]["line"].clone())), [6, 9]);
    let mut responses = vec![json!(file.diagnostics()), json!(file.inlay_hints())];
    responses.push(json!(file.at("  %sum =").action_titles()));
    responses.push(json!(file.at("@f").hover()));
    file.at("%low, 1");
    for method in ["definition", "documentHighlight", "documentSymbol", "foldingRange"] {
        responses.push(file.request(method, Value::Null));
    }
    responses.push(file.request("semanticTokens/full", Value::Null)["data"].take());
    responses.push(file.client.request("workspace/symbol", json!({"query": "elsewhere"})));

    file.at("udiv").act("Ignore `division-by-zero`");
    let edits =
        file.request("formatting", json!({"options": {"tabSize": 2, "insertSpaces": true}}));
    file.apply(&edits);
    responses
        .extend([json!(file.diagnostics()), json!(Vec::from_iter(file.text().split(line_end)))]);
    format!("{:#}", json!(responses)).replace(&client.uri(""), "")
}

#[test]
fn every_line_end_gives_the_same_responses() {
    let usual = responses("\n");
    assert!(usual.contains("Run @f with 3") && usual.contains("nuw"), "{usual}");
    for line_end in ["\r\n", "\r"] {
        let other = responses(line_end);
        let diff = similar::TextDiff::from_lines(&usual, &other).unified_diff().to_string();
        assert!(diff.is_empty(), "{line_end:?}:\n{diff}");
    }
}

#[test]
fn an_edit_may_join_or_part_the_halves_of_a_line_end() {
    let mut client = Client::launch().without_llvm().start();
    let uri = client.open("").uri;
    let texts = [("\r", 1), ("\r\n", 1), ("\r \n", 2), ("\r\n", 1), ("\r\r", 2), ("\n\r", 2)];
    for (version, (gap, row)) in (2..).zip(texts) {
        let document = json!({"textDocument": {"uri": uri, "version": version}});
        let mut change = document.clone();
        change["contentChanges"] =
            json!([{"text": format!("@a = global i8 0{gap}@b = global ptr @c")}]);
        client.notify("textDocument/didChange", change);
        let report = client.request("textDocument/diagnostic", document);
        assert_eq!(report["items"][0]["range"]["start"], json!({"line": row, "character": 16}));
    }
}

#[test]
fn a_source_files_lines_are_counted_alike() {
    let mut client = Client::launch().without_llvm().start();
    client.write("a.c", "one\rtwo\r\nthree\nfour");
    let text =
        "!0 = !DIFile(filename: \"a.c\", directory: \"\")\n$0!1 = !DILabel(file: !0, line: 3)\n";
    let hover = client.open(text).hover();
    assert!(hover.contains("```c\nthree\n```"), "{hover}");
}
