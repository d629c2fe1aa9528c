//! Proofs in the editor.

use serde_json::{Value, json};
use testing::Client;

use super::example;

fn start() -> Client {
    Client::launch().rich().env("IRLENS_TIME_LIMIT", "120").start()
}

/// What the lenses say of the rewrite, once the server has nothing left to do.
fn verdicts(client: &mut Client) -> Vec<String> {
    client.file("test.ll").lenses();
    client.idle();
    let lenses = client.file("test.ll").lenses();
    let parts =
        lenses.iter().flat_map(|lens| lens["command"]["title"].as_str().unwrap().split(" · "));
    parts.filter_map(|part| Some(part.strip_prefix("rewrite ")?.into())).collect()
}

fn last_shown(client: &Client) -> Value {
    client.all("irlens/show").pop().unwrap()["uri"].take()
}

fn text_of(client: &mut Client, uri: &Value) -> String {
    client.view(uri)["text"].as_str().unwrap().into()
}

#[test]
fn the_lens_follows_edits_and_a_fix_drops_the_flag() {
    let client = &mut start();
    client.open(&example("wrong"));
    assert_eq!(verdicts(client), ["incorrect", "incorrect"]);
    assert!(client.file("test.ll").at("$0@tgt(").hover().contains("returns poison"));
    let fixed = client
        .file("test.ll")
        .at("$0%bc =")
        .act("which makes the rewrite correct")
        .text()
        .to_owned();
    assert_eq!(fixed, example("wrong").replace("%bc = add nsw", "%bc = add"));
    assert_eq!(verdicts(client), ["correct", "correct"]);
    client.file("test.ll").replace("%a, %bc", "%a, %gone");
    assert_eq!(verdicts(client), ["unknown", "unknown"]);
    client.configure(json!({"codeLens": {"proofs": false}}));
    assert_eq!(verdicts(client), [""; 0]);
}

#[test]
fn a_counterexample_stands_beside_its_lines() {
    let client = &mut start();
    client.open(&example("wrong"));
    verdicts(client);
    let mut file = client.file("test.ll");
    let hints = file.inlay_hints();
    let shown = |line: &str| {
        let hint = hints.iter().find(|hint| file.line(&hint["position"]).contains(line));
        hint.unwrap_or_else(|| panic!("{line}: {hints:?}"))["label"].as_str().unwrap()
    };
    assert!(shown("@tgt(").starts_with("%a = i8 "));
    assert_eq!(shown("%bc ="), "poison");
    assert!(shown("%ab =").parse::<i8>().is_ok());
}

#[test]
fn the_report_follows_edits() {
    let client = &mut start();
    client.open(&example("right")).at("$0@src(").act("Prove that @tgt refines @src");
    let uri = last_shown(client);
    assert_eq!(text_of(client, &uri), "@src → @tgt: correct\n");
    client.file("test.ll").replace("%count, 2", "%count, 1");
    assert!(text_of(client, &uri).contains("%x = i32 1\n"));
}

#[test]
fn a_counterexample_is_offered_to_the_debugger() {
    let commands = json!({"experimental": {"irlens": {"commands": ["irlens.debug"]}}});
    let client =
        &mut Client::launch().capabilities(commands).settings(json!({"trusted": true})).start();
    client.open(&example("right").replace("%count, 2", "%count, 1"));
    verdicts(client);
    let actions = client.file("test.ll").at("$0@tgt(").actions();
    let debug = actions.iter().find(|it| it["title"] == "Debug @tgt on the counterexample");
    let launch = &debug.unwrap_or_else(|| panic!("{actions:?}"))["command"]["arguments"][0];
    assert_eq!((&launch["function"], &launch["args"]), (&json!("@tgt"), &json!(["i32 1"])));
}

#[test]
fn a_preview_is_proved_from_its_view() {
    let client = &mut start();
    let text = "define i8 @f(i8 %x) {\n  %r = mul i8 %x, 4\n  ret i8 %r\n}\ndefine void @g() {\n  ret void\n}\n";
    client
        .open(text)
        .command("irlens.runPasses", json!({"passes": "instcombine", "function": "f"}))
        .unwrap();
    let params =
        json!({"command": "irlens.provePasses", "arguments": [{"uri": last_shown(client)}]});
    client.request("workspace/executeCommand", params);
    let uri = last_shown(client);
    assert_eq!(text_of(client, &uri), "@f: correct\n");
}
