//! The server's text stays the editor's, and each request sees its own version.

use serde_json::{Value, json};
use testing::Client;

const FUNCTION: &str = "define i32 @f(i32 %n) {\n  %sum = add i32 %n, 1\n  ret i32 %sum\n}\n";

#[test]
fn pipelined_requests_each_see_their_own_version() {
    let mut client = Client::start();
    let mut file =
        client.open("define void @f(ptr %p) {\n  %v = load i1, ptr %p0\n  ret void\n}\n");
    let mut requests = Vec::new();
    for width in 2..=1001 {
        file.replace(
            &format!("i{}, ptr %p{}", width - 1, width - 2),
            &format!("i{width}, ptr %p{}", width - 1),
        );
        let params = file.at("%v").params(Value::Null);
        let ids = ["hover", "diagnostic"]
            .map(|method| file.client.begin(&format!("textDocument/{method}"), params.clone()));
        requests.push((width, ids));
    }
    for (width, [hover, diagnostic]) in requests {
        let hover = client.finish(&hover).unwrap();
        let hover = hover["contents"]["value"].as_str().unwrap();
        let mut words = hover.split(|character: char| !character.is_alphanumeric());
        assert!(words.any(|word| word == format!("i{width}")), "i{width}: {hover}");
        let report = client.finish(&diagnostic).unwrap().to_string();
        assert!(report.contains(&format!("`%p{}`", width - 1)), "{width}: {report}");
    }
}

#[test]
fn random_edits_leave_what_a_fresh_open_finds() {
    const PIECES: [&str; 9] = ["", "\n", "\r\n", "é", "😀", "%x", "\"", " i32 ", "; 日本\n"];
    for (seed, launch) in [(1, Client::launch()), (2, Client::launch().utf8())] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut client = launch.without_llvm().start();
        client.open(&["@f", "@\"😀\"", "@h"].map(|name| FUNCTION.replace("@f", name)).concat());
        for round in 0..20 {
            let mut file = client.file("test.ll");
            for _ in 0..5 {
                let text = file.text();
                // No position names the middle of a line end.
                let is_place =
                    |&at: &usize| text.is_char_boundary(at) && !text[..at].ends_with('\r');
                let places: Vec<_> = (0..=text.len()).filter(is_place).collect();
                let start = random.usize(..places.len());
                let end = (start + random.usize(..3)).min(places.len() - 1);
                file.edit(places[start]..places[end], PIECES[random.usize(..PIECES.len())]);
            }
            let (edited, text) = (json!(file.diagnostics()).to_string(), file.text().to_owned());
            let fresh = json!(client.open_as("fresh.ll", &text).diagnostics()).to_string();
            assert_eq!(edited, fresh.replace("fresh.ll", "test.ll"), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn columns_count_in_the_agreed_encoding() {
    for (launch, column) in [(Client::launch(), 19), (Client::launch().utf8(), 21)] {
        let mut client = launch.start();
        let diagnostics = client.open("@\"😀\" = global ptr @missing\n").diagnostics();
        assert_eq!(diagnostics[0]["range"]["start"], json!({"line": 0, "character": column}));
    }
}

/// The messages of the errors after `changes`, which may be any that the protocol can spell.
fn errors_after(client: &mut Client, changes: &[u8]) -> Vec<String> {
    let document = json!({"uri": client.uri("test.ll"), "version": 2});
    let head = format!(
        r#"{{"jsonrpc":"2.0","method":"textDocument/didChange","params":{{"textDocument":{document},"contentChanges":"#
    );
    client.send_body(&[head.as_bytes(), changes, b"}}"].concat());
    let report = client.request("textDocument/diagnostic", json!({"textDocument": document}));
    let errors = report["items"].as_array().unwrap().iter().filter(|item| item["severity"] == 1);
    errors.map(|item| format!("{} {}", item["range"]["start"], item["code"])).collect()
}

fn undefined_at(line: u32, character: u32) -> String {
    format!("{} \"undefined-name\"", json!({"line": line, "character": character}))
}

fn change(start: (u32, u32), end: (u32, u32), text: &str) -> Value {
    let [start, end] =
        [start, end].map(|(line, character)| json!({"line": line, "character": character}));
    json!({"range": {"start": start, "end": end}, "text": text})
}

#[test]
fn edits_out_of_range_land_at_the_nearest_place() {
    let mut client = Client::start();
    client.open("@a = global ptr @a\r\n@b = global ptr @b\r\n");
    let far = (u32::MAX, u32::MAX);
    let changes = json!([
        change((0, 999), (0, 999), "x"),
        change((1, 18), (1, 17), "reversed"),
        change(far, far, "@c = global ptr @last"),
    ]);
    let errors = errors_after(&mut client, changes.to_string().as_bytes());
    assert_eq!(errors, [undefined_at(0, 16), undefined_at(1, 16), undefined_at(2, 16)]);
}

#[test]
fn a_change_without_a_range_replaces_the_text() {
    let mut client = Client::start();
    client.open(FUNCTION);
    let changes = json!([{"text": "@a = global ptr @a\n"}, change((0, 17), (0, 18), "b")]);
    assert_eq!(errors_after(&mut client, changes.to_string().as_bytes()), [undefined_at(0, 16)]);
}

#[test]
fn text_that_is_not_unicode_keeps_its_width() {
    let mut client = Client::start();
    client.open(FUNCTION);
    let changes =
        b"[{\"text\": \"@\\\"\xe9\\ud83d\\ud83d\\ude00\\\\ud83d\\\" = global ptr @missing\"}]";
    assert_eq!(errors_after(&mut client, changes), [undefined_at(0, 27)]);
}

#[test]
fn a_uri_may_be_spelt_in_two_ways_and_is_echoed_as_opened() {
    let mut client = Client::start();
    let mut file = client.open_as("a%2Bb.ll", "@a = global ptr @missing\n");
    assert_eq!(file.problems().len(), 1);
    let document = json!({"textDocument": {"uri": client.uri("a+b.ll")}});
    client.notify("textDocument/didClose", document);
    client.idle();
    let last = client.all("textDocument/publishDiagnostics").pop().unwrap();
    assert_eq!(last, json!({"uri": client.uri("a%2Bb.ll"), "diagnostics": []}));
}

#[test]
fn a_document_that_is_not_open_has_nothing_to_show() {
    let mut client = Client::start();
    let document = json!({"uri": client.uri("test.ll")});
    assert_eq!(errors_after(&mut client, br#"[{"text": "nonsense"}]"#), [""; 0]);
    let params = json!({"textDocument": document, "position": {"line": 0, "character": 0}});
    assert_eq!(client.request("textDocument/hover", params), Value::Null);
    let command = json!({"command": "irlens.setTarget", "arguments": [document]});
    let refusal = client.try_request("workspace/executeCommand", command).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().ends_with("test.ll is not open"), "{refusal}");
}

#[test]
fn a_flex_scanner_is_left_alone() {
    let mut client = Client::start();
    client.open("%option noyywrap\n%%\n[a-z]+ ECHO;\n%%\n");
    client.idle();
    assert_eq!(client.all("textDocument/publishDiagnostics"), [Value::Null; 0]);
    assert!(client.notices()[0].contains("flex"), "{:?}", client.notices());
}
