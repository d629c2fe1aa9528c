//! The light bulb, the picker of tools and the lenses stay few and plain.

use serde_json::{Value, json};
use testing::Client;

const TEST: &str = "; RUN: opt -passes=instcombine -S %s | llc
; RUN: opt -passes=gvn -S %s
define i32 @scale(i32 %n) {
  %low = and i32 %n, 15
  %scaled = mul i32 %low, 8
  %unused = add i32 %cuont, 1
  ret i32 %scaled
}

define i32 @other(i32 %count) {
  %low = and i32 %count, 15
  %1 = shl i32 %low, 3
  ret i32 %1
}
";

#[test]
fn no_line_of_a_body_has_more_than_five_actions_and_fixes_come_first() {
    for mut client in [Client::start(), Client::launch().rich().start()] {
        let mut file = client.open(TEST);
        for place in ["%low = and i32 %c", "shl", "%$0low, 3", "ret i32 %1", "mul"] {
            let titles = file.at(place).light_bulb();
            assert!(titles.len() <= 5 && titles.last().unwrap() == "Tools…", "{titles:#?}");
        }
        assert!(file.at("shl").light_bulb().concat().contains("nuw"));
        file.replace("%cuont", "%lwo");
        assert_eq!(file.light_bulb()[0], "Assume that `%low` was meant");
    }
}

#[test]
fn the_picker_has_every_tool_and_rewrite() {
    let mut client = Client::launch().rich().start();
    let mut file = client.open(TEST);
    let cursor = file.at("shl").cursor;
    let place = json!({"uri": file.uri, "position": file.position(cursor)});
    let all = file.action_titles();
    let tools = file.client.request("irlens/tools", place).as_array().unwrap().clone();
    for title in all.iter().filter(|title| !title.starts_with("Name them")) {
        assert!(tools.iter().any(|tool| tool["title"] == *title), "{title}: {tools:#?}");
    }
    let name = tools.iter().find(|tool| tool["title"].to_string().contains("Name all")).unwrap();
    file.client.request("workspace/executeCommand", name.clone());
    assert!(!file.text().contains("%1"));
}

#[test]
fn a_client_without_a_picker_is_asked_which_tool() {
    let mut client = Client::start();
    client.prefers = Some("control-flow graph".into());
    let mut file = client.open(TEST);
    let lenses = file.lenses();
    let titles =
        Vec::from_iter(lenses.iter().map(|lens| lens["command"]["title"].as_str().unwrap()));
    assert_eq!(titles.len(), 4, "{titles:?}");
    assert!(titles[3].ends_with("general, no spills · Tools…"), "{titles:?}");
    file.client.request("workspace/executeCommand", lenses[3]["command"].clone());
    assert!(file.client.shown().contains("digraph \"@other\""));
    // A client that answers no question finds them on the function's first line.
    assert!(file.at("@other").light_bulb().contains(&"Show the assembly of @other".into()));
}

#[test]
fn messages_have_no_backticks() {
    let mut client = Client::start();
    client.is_verbatim = true;
    let mut file = client.open(&TEST.replace("%cuont", "%n"));
    let error = file.command("irlens.runPasses", json!({"passes": "gvm"})).unwrap_err();
    file.replace("%n, 1\n", "%lwo, 1\n");
    let said = json!([file.diagnostics(), file.at("%lwo").light_bulb(), error]).to_string();
    assert!(said.contains("‘%lwo’") && said.contains("‘gvn’") && !said.contains('`'), "{said}");
}

#[test]
fn a_quoted_argument_may_hold_spaces_and_commas() {
    let mut client = Client::start();
    let text = include_str!("../../editors/fixtures/greet.ll");
    let mut file = client.open(&text.replace("%text) {", "%text, i8 %more) {"));
    let mut run = |line| file.command("irlens.run", json!({"function": "length", "line": line}));
    let ending = |result: Result<Value, Value>| result.unwrap()["ending"].to_string();
    assert!(ending(run(r#""one, two", 3"#)).contains("returned 8"));
    assert!(ending(run("one, 3")).contains("returned 3"));
    assert_eq!(run("'one 3").unwrap_err()["message"], "a quote is not closed");
}

#[test]
fn a_merge_and_a_long_trip_count_are_hinted_in_a_few_words() {
    let mut client = Client::start();
    let mut labels =
        |text| Vec::from_iter(client.open(text).inlay_hints().iter().map(|it| it["label"].clone()));
    assert_eq!(labels(include_str!("../../editors/fixtures/fields.ll")), ["merge: 8 → 2 accesses"]);
    assert_eq!(
        labels(include_str!("../../editors/fixtures/stride.ll"))[0],
        "trips depend on %first and %limit"
    );
}

#[test]
fn a_snapshots_symbol_ends_before_the_next_banner() {
    let mut client = Client::start();
    let mut file = client.open(include_str!("../../editors/fixtures/passes.ll"));
    let symbols = file.request("documentSymbol", Value::Null);
    assert_eq!(symbols[0]["range"]["end"], json!({"line": 4, "character": 1}));
    assert_eq!(symbols[1]["range"]["start"], json!({"line": 5, "character": 0}));
}
