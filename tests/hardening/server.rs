//! Every hazard through one server.

use serde_json::{Value, json};
use testing::{Client, File};

use super::{LIMITS, assert_unread, contents, first_function, hazards};

const INTERNAL_ERROR: i32 = -32603;

/// Opens each hazard for `use_file`, and then shows that the server is as good as new.
fn survive(mut use_file: impl FnMut(&mut File)) -> Vec<Value> {
    let temporary = tempfile::tempdir().unwrap();
    let launch = Client::launch().rich().env("TMPDIR", temporary.path());
    let mut client = LIMITS.iter().fold(launch, |it, (name, value)| it.env(name, value)).start();
    for (name, text) in hazards() {
        eprintln!("{name}");
        let mut file = client.open_as(&name, &text);
        use_file(&mut file);
        file.close();
    }
    assert_eq!(client.open("@g = global ptr @missing\n").problems().len(), 1);
    assert!(contents(&client.path("")).is_empty() && contents(temporary.path()).is_empty());
    std::mem::take(&mut client.received)
}

/// A refusal is a response too.
fn response(outcome: Result<Value, Value>) -> String {
    let response = outcome.unwrap_or_else(|refusal| refusal);
    assert_ne!(response["code"], INTERNAL_ERROR, "{response}");
    response.to_string()
}

fn ask(file: &mut File, method: &str, more: Value) -> String {
    let params = file.params(more);
    response(file.client.try_request(&format!("textDocument/{method}"), params))
}

#[test]
fn what_an_editor_asks_by_itself() {
    let received = survive(|file| {
        let mut responses = json!([file.diagnostics(), file.lenses()]).to_string();
        for method in ["documentSymbol", "foldingRange", "semanticTokens/full"] {
            responses += &ask(file, method, Value::Null);
        }
        let text = file.text();
        let last_value = text.rfind("\n  %").map_or(1, |line| line + 4);
        for cursor in [text.find('@').unwrap_or(0) + 1, last_value] {
            file.cursor = cursor;
            let range = file.range(cursor..cursor);
            let context = json!({"diagnostics": [], "includeDeclaration": true, "triggerKind": 1});
            for method in ["hover", "codeAction", "inlayHint", "completion", "references"] {
                responses += &ask(file, method, json!({"range": range, "context": context}));
            }
            responses += &file.hover();
        }
        assert_unread(&responses);
    });
    assert_unread(&json!(received).to_string());
}

#[test]
fn what_a_user_asks_for() {
    survive(|file| {
        ask(file, "formatting", json!({"options": {"tabSize": 2, "insertSpaces": true}}));
        let function = first_function(file.text());
        let argument = json!({"function": function, "passes": "default<O2>", "timeLimit": 1});
        for command in ["irlens.runPasses", "irlens.compile", "irlens.showCfg", "irlens.run"] {
            response(file.command(command, argument.clone()));
        }
    });
}
