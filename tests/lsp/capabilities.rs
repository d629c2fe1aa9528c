//! A response holds only what the client says that it can take.

use serde_json::{Value, json};
use testing::Client;

const TEXT: &str = "; Two lines
; of comment.
%pair = type { i32, i32 }
@a = global double 1
define i32 @f(i32 %n) {
entry:
  %unused = add i32 %n, 1
  br label %exit
exit:
  %\"a b\" = call i32 @f(i32 %n)
  ret i32 %\"a b\"
}
";

/// A client with these capabilities for text documents, and no others of that kind.
fn client(text_document: Value) -> Client {
    let launch = Client::launch().without_llvm().capabilities(json!({"textDocument": null}));
    launch.capabilities(json!({"textDocument": text_document})).start()
}

fn literals() -> Value {
    json!({"codeActionKind": {"valueSet": ["quickfix"]}})
}

fn members(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().filter_map(|item| item.get(key).cloned()).collect()
}

#[test]
fn the_kinds_of_action_are_declared() {
    let mut client = Client::start();
    let declared = client.capabilities["codeActionProvider"]["codeActionKinds"].clone();
    let mut file = client.open(TEXT);
    let actions = [file.at("@a").actions(), file.at("%unused").actions()].concat();
    let mut used = members(&json!(actions), "kind");
    used.sort_by_key(Value::to_string);
    used.dedup();
    assert_eq!(json!(used), declared);
}

#[test]
fn a_client_without_action_literals_gets_commands_that_work() {
    let mut client = client(json!({}));
    assert_eq!(client.capabilities["codeActionProvider"], true);
    let mut file = client.open(TEXT);
    let actions = file.at("@a").actions();
    assert!(actions.iter().all(|action| action["command"].is_string()), "{actions:?}");
    assert_eq!(file.problems().len(), 1);
    assert_eq!(file.act(actions[0]["title"].as_str().unwrap()).problems(), [""; 0]);
}

#[test]
fn an_action_holds_only_the_members_that_the_client_knows() {
    let resolves = json!({"properties": ["edit"]});
    let settings = json!({"trusted": false});
    for knows in [false, true] {
        let actions = json!({
            "codeActionLiteralSupport": literals(), "resolveSupport": resolves,
            "dataSupport": knows, "isPreferredSupport": knows, "disabledSupport": knows,
        });
        let mut client = client(json!({"codeAction": actions}));
        client.configure(settings.clone());
        let mut file = client.open(&TEXT.replace("define", "; arguments: 1\ndefine"));
        let actions = json!([file.at("@a").actions(), file.at("define").actions()].concat());
        for member in ["data", "isPreferred", "disabled"] {
            assert_eq!(!members(&actions, member).is_empty(), knows, "{member}");
        }
    }
}

#[test]
fn a_client_that_applies_no_edits_is_never_asked_to() {
    let cannot = json!({"workspace": {"applyEdit": false}, "textDocument": {"codeAction": {"resolveSupport": null}}});
    let mut client = Client::launch().capabilities(cannot).start();
    let mut file = client.open(&TEXT.replace("double 1", "double 1.0"));
    assert!(!json!(file.at("%unused").actions()).to_string().contains("irlens.applyAction"));
    file.command("irlens.runPasses", json!({"passes": "dce", "mode": "apply"})).unwrap_err();
    assert_eq!(client.all("workspace/applyEdit"), [Value::Null; 0]);
}

#[test]
fn documentation_comes_in_the_format_that_the_client_prefers() {
    for (formats, is_markdown) in [
        (json!(["markdown", "plaintext"]), true),
        (json!(["plaintext", "markdown"]), false),
        (Value::Null, false),
    ] {
        let completion = json!({"completionItem": {"documentationFormat": formats}});
        let mut client =
            client(json!({"hover": {"contentFormat": formats}, "completion": completion}));
        let mut file = client.open(TEXT);
        let hover = file.at("%unused").request("hover", Value::Null)["contents"].take();
        assert_eq!(hover["kind"] == "markdown", is_markdown);
        let text = hover["value"].as_str().unwrap();
        assert!(text.contains("%unused") && text.contains("```") == is_markdown, "{text}");
        let items = file.at("ad$0d").request("completion", Value::Null)["items"].take();
        assert_eq!(members(&items, "documentation")[0].is_object(), is_markdown);
    }
}

#[test]
fn related_places_and_tags_go_to_a_client_that_takes_them() {
    let takes = json!({"relatedInformation": true, "tagSupport": {"valueSet": [1]}});
    for (support, knows) in [(takes, true), (json!({}), false)] {
        let mut client = client(json!({"publishDiagnostics": support}));
        let twice = client.open("@a = global i32 0\n@a = global i32 1\n").diagnostics().remove(0);
        assert_eq!(twice["relatedInformation"].is_array(), knows);
        assert_eq!(twice["message"].as_str().unwrap().contains("\nline 1: "), !knows);
        let diagnostics = json!(client.open(TEXT).diagnostics());
        assert_eq!(!members(&diagnostics, "tags").is_empty(), knows);
    }
}

#[test]
fn later_kinds_of_symbol_and_completion_need_listing() {
    const LAST_OF_THE_FIRST_VERSION: u64 = 18;
    for (kinds, knows) in
        [(json!({"valueSet": Vec::from_iter(1..=25)}), true), (Value::Null, false)]
    {
        let mut client = client(json!({
            "documentSymbol": {"symbolKind": kinds},
            "completion": {"completionItemKind": kinds},
        }));
        let mut file = client.open(TEXT);
        let completions = file.at("ad$0d").request("completion", Value::Null)["items"].take();
        assert_eq!(members(&completions, "insertTextMode"), [Value::Null; 0]);
        for list in [completions, file.request("documentSymbol", Value::Null)] {
            let latest = members(&list, "kind").iter().filter_map(Value::as_u64).max().unwrap();
            assert_eq!(latest > LAST_OF_THE_FIRST_VERSION, knows);
        }
    }
}

#[test]
fn a_link_covers_the_whole_name() {
    let links = json!({"linkSupport": true});
    let mut client = client(json!({"definition": links, "declaration": links}));
    let mut file = client.open(TEXT);
    for method in ["definition", "declaration"] {
        let link = file.at("ret i32 %\"$0a").request(method, Value::Null)[0].take();
        assert_eq!(file.slice(&link["originSelectionRange"]), "%\"a b\"");
        assert_eq!(link["targetSelectionRange"]["start"]["line"], 9);
    }
}

#[test]
fn a_limit_on_folds_keeps_the_longest() {
    let folds = |support: Value| {
        client(json!({"foldingRange": support})).open(TEXT).request("foldingRange", Value::Null)
    };
    assert_eq!(members(&folds(json!({"rangeLimit": 1})), "startLine"), [4]);
    assert_eq!(members(&folds(json!({})), "kind"), ["comment"]);
    let regions = json!({"foldingRangeKind": {"valueSet": ["region"]}});
    assert_eq!(members(&folds(regions), "kind"), [""; 0]);
}

#[test]
fn semantic_tokens_keep_to_the_clients_types_and_modifiers() {
    let mut client = client(json!({"semanticTokens": {
        "requests": {"full": true}, "formats": ["relative"],
        "tokenTypes": ["class", "parameter"], "tokenModifiers": ["declaration"],
    }}));
    let legend = json!({"tokenTypes": ["parameter"], "tokenModifiers": ["declaration"]});
    assert_eq!(client.capabilities["semanticTokensProvider"]["legend"], legend);
    let tokens = client.open(TEXT).request("semanticTokens/full", Value::Null);
    assert_eq!(tokens["data"], json!([4, 18, 2, 0, 1, 2, 20, 2, 0, 0, 3, 27, 2, 0, 0]));
}

#[test]
fn rename_options_and_the_active_parameter_need_support() {
    for knows in [true, false] {
        let mut client = client(json!({
            "rename": {"prepareSupport": knows},
            "signatureHelp": {"signatureInformation": {"activeParameterSupport": knows}},
        }));
        assert_eq!(client.capabilities["renameProvider"].is_object(), knows);
        let help = client.open(TEXT).at("call i32 @f(i$032").request("signatureHelp", Value::Null);
        assert_eq!(help["activeParameter"], 0);
        assert_eq!(help["signatures"][0]["activeParameter"].is_number(), knows);
    }
}
