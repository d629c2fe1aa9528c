//! A program's modules in the editor.

use serde_json::{Value, json};
use testing::Client;

use super::{AREA, MAIN};

fn client() -> Client {
    let client = Client::launch().rich().start();
    client.write("irlens.toml", "[programs]\napp = [\"*.ll\"]\n");
    client.write("area.ll", AREA);
    client.write("main.ll", MAIN);
    client
}

fn has_mismatch(client: &mut Client) -> bool {
    client.file("main.ll").diagnostics().iter().any(|it| it["code"] == "declaration-mismatch")
}

fn names_file(value: &Value, name: &str) -> bool {
    value.to_string().contains(&format!("/{name}\""))
}

#[test]
fn a_mismatch_follows_edits_in_either_file() {
    let mut client = client();
    let found = client.open_as("main.ll", MAIN).diagnostics();
    assert!(found.iter().any(|it| names_file(&it["relatedInformation"], "area.ll")), "{found:?}");
    client
        .open_as("area.ll", AREA)
        .replace(AREA, "define i64 @area(i64 %side) {\n  ret i64 %side\n}\n");
    assert!(!has_mismatch(&mut client));
    client.file("main.ll").replace("declare i64", "declare fastcc i64");
    assert!(has_mismatch(&mut client));
}

#[test]
fn navigation_crosses_files() {
    let mut client = client();
    let mut main = client.open_as("main.ll", MAIN);
    assert!(names_file(&main.at("call i64 @ar$0ea").request("definition", json!({})), "area.ll"));
    let references = main.request("references", json!({"context": {"includeDeclaration": true}}));
    assert_eq!(
        (references.as_array().unwrap().len(), names_file(&references, "area.ll")),
        (3, true)
    );
    let item = main.request("prepareCallHierarchy", json!({}))[0].clone();
    assert!(names_file(&item["uri"], "area.ll"));
    let callers = client.request("callHierarchy/incomingCalls", json!({"item": item}));
    assert!(names_file(&callers[0]["from"]["uri"], "main.ll"), "{callers}");
    let callees =
        client.request("callHierarchy/outgoingCalls", json!({"item": callers[0]["from"]}));
    assert!(names_file(&callees[0]["to"]["uri"], "area.ll"), "{callees}");
}

#[test]
fn rename_reaches_every_module_or_none() {
    let mut client = client();
    client.write("taken.ll", "@size = global i8 0\n");
    client.write("private.ll", "@area = internal global i8 0\n");
    let mut main = client.open_as("main.ll", MAIN);
    let edit = main.at("call i64 @ar$0ea").request("rename", json!({"newName": "surface"}));
    assert_eq!(
        ["main.ll", "area.ll", "private.ll"].map(|name| names_file(&edit, name)),
        [true, true, false]
    );
    let params = main.params(json!({"newName": "size"}));
    let refusal = client.try_request("textDocument/rename", params).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("taken.ll"), "{refusal}");
}
