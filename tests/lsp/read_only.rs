//! Views are offered no edits, and keep every feature that reads.

use serde_json::{Value, json};
use testing::{Client, File};

/// A text with something to fix, to format and to optimize.
const TEXT: &str = "define i32 @f(i32 %n) {
      $0%scaled = mul i32 %n, 8
  %bad = udiv i32 %n, 0
  ret i32 %scaled
}
";

/// Each way of changing the text that the file is offered, or that works.
fn edits(file: &mut File) -> Vec<&'static str> {
    let changes = |action: &Value| action.get("edit").or(action.get("data")).is_some();
    let actions = file.actions();
    assert!(actions.iter().any(|action| action["title"] == "Show the assembly of @f"));
    assert!(file.hover().contains("i32"));
    let mut found = Vec::from_iter(actions.iter().any(changes).then_some("actions"));
    let options = json!({"tabSize": 2, "insertSpaces": true});
    let more =
        json!({"options": options, "newName": "x", "range": file.range(0..file.text().len())});
    for method in ["formatting", "rangeFormatting", "prepareRename", "rename", "completion"] {
        let params = file.params(more.clone());
        let response = file.client.try_request(&format!("textDocument/{method}"), params);
        found.extend(response.is_ok_and(|response| !response.is_null()).then_some(method));
    }
    file.command("irlens.runPasses", json!({"passes": "instcombine", "mode": "review"})).unwrap();
    found.extend(file.client.all("window/showMessageRequest").pop().map(|_| "review"));
    let applied = file.command("irlens.runPasses", json!({"passes": "dce", "mode": "apply"}));
    found.extend(applied.is_ok().then_some("apply"));
    found
}

#[test]
fn an_ordinary_file_takes_every_kind_of_edit() {
    let mut client = Client::start();
    client.write("test.ll", TEXT);
    assert_eq!(edits(&mut client.open(TEXT)).len(), 8);
}

#[test]
fn the_text_of_a_bitcode_file_takes_none() {
    let mut client = Client::start();
    client.open(TEXT).command("irlens.compile", json!({"emit": "bitcode"})).unwrap();
    let as_in_vs_code = client.uri("test.bc.ll").replace("file://", "irlens-bitcode:");
    for uri in [client.uri("test.bc"), as_in_vs_code] {
        assert_eq!(edits(&mut client.open_uri(uri, TEXT)), [""; 0]);
    }
}

#[test]
fn a_result_takes_none() {
    let mut client = Client::start();
    client.open(TEXT).command("irlens.runPasses", json!({"passes": "dce"})).unwrap();
    let shown = client.all("window/showDocument").pop().unwrap();
    for uri in [shown["uri"].as_str().unwrap(), "irlens:///0/f.dce.ll"] {
        assert_eq!(edits(&mut client.open_uri(uri.into(), TEXT)), [""; 0]);
    }
}
