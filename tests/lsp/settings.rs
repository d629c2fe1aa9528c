//! `irlens.toml`, the editor's settings and the choice of a target.

use serde_json::{Value, json};
use testing::Client;

const TEXT: &str = "@a = global i32 0 ; irlens: ignore[phi]\n";
const IGNORE: &str = "ignore = [\"unused-suppression\"]\n";

fn target(client: &mut Client) -> Value {
    client.idle();
    let status = client.all("irlens/status").pop().unwrap();
    json!([status["triple"], status["cpu"], status["chosen"], status["llvm"]])
}

#[test]
fn each_file_takes_the_nearest_configuration() {
    let mut client = Client::start();
    client.write("quiet/irlens.toml", IGNORE);
    assert_eq!(client.open_as("quiet/deep/a.ll", TEXT).problems().len(), 0);
    assert_eq!(client.open_as("b.ll", TEXT).problems().len(), 1);
}

#[test]
fn a_change_to_the_configuration_is_seen_when_the_editor_reports_it() {
    let watches = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut client = Client::launch().capabilities(watches).start();
    assert_eq!(client.open(TEXT).problems().len(), 1);
    assert!(client.all("client/registerCapability")[0].to_string().contains("**/irlens.toml"));
    client.write("irlens.toml", IGNORE);
    let changes = json!([{"uri": client.uri("irlens.toml"), "type": 1}]);
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    assert_eq!(client.file("test.ll").problems().len(), 0);
}

#[test]
fn a_change_to_the_configuration_is_seen_when_no_one_reports_it() {
    let mut client = Client::start();
    assert_eq!(client.open(TEXT).problems().len(), 1);
    client.received.clear();
    client.write("irlens.toml", IGNORE);
    client.wait_for(|message| message["params"]["diagnostics"] == json!([]));
}

#[test]
fn faulty_configuration_and_settings_are_each_named_once() {
    let mut client = Client::launch().settings(json!({"ignore": ["dominanse"]})).start();
    client.write("irlens.toml", "selct = []\n");
    assert_eq!(client.open_as("a.ll", TEXT).problems().len(), 1);
    assert_eq!(client.open_as("b.ll", TEXT).problems().len(), 1);
    let [file, setting] = &client.notices()[..] else { panic!("{:?}", client.notices()) };
    assert!(file.contains("irlens.toml:1:1") && file.contains("did you mean `select`"), "{file}");
    assert!(setting.contains("irlens.ignore") && setting.contains("`dominance`"), "{setting}");
}

#[test]
fn settings_override_the_file_whether_sent_or_fetched() {
    let mut client =
        Client::launch().capabilities(json!({"workspace": {"configuration": true}})).start();
    client.write("irlens.toml", IGNORE);
    assert_eq!(client.open(TEXT).problems().len(), 0);
    client.configure(json!({"extendSelect": ["unused-suppression"]}));
    assert_eq!(client.file("test.ll").problems().len(), 1);
    client.settings = json!({"extendSelect": []});
    client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    assert_eq!(client.file("test.ll").problems().len(), 0);
}

#[test]
fn the_target_is_the_choice_then_the_triple_then_the_configuration() {
    let mut client = Client::launch().rich().start();
    client.write("irlens.toml", "target = \"riscv64\"\n");
    client.open("@a = global i32 0\n");
    assert_eq!(target(&mut client), json!(["riscv64", null, false, "ready"]));
    client.file("test.ll").edit(0..0, "target triple = \"aarch64\"\n");
    assert_eq!(target(&mut client), json!(["aarch64", null, false, "ready"]));
    let choice = json!({"triple": "x86_64", "cpu": "znver4"});
    client.file("test.ll").command("irlens.setTarget", choice).unwrap();
    assert_eq!(target(&mut client), json!(["x86_64", "znver4", true, "ready"]));
    client.file("test.ll").command("irlens.setTarget", json!({})).unwrap();
    assert_eq!(target(&mut client), json!(["aarch64", null, false, "ready"]));
}

#[test]
fn a_setting_of_the_wrong_type_is_named_and_costs_no_other() {
    let settings =
        json!({"maxDiagnostics": "many", "ignore": [7, "unused-suppression"], "cpu": null});
    let mut client = Client::launch().settings(settings).start();
    assert_eq!(client.open(TEXT).problems().len(), 0);
    let notices = client.notices();
    let names = |setting| notices.iter().any(|notice| notice.contains(setting));
    assert!(
        notices.len() == 2 && names("`irlens.maxDiagnostics`") && names("`irlens.ignore[0]`"),
        "{notices:?}"
    );
}

#[test]
fn a_client_that_waits_to_be_asked_is_asked_to_announce_settings() {
    let waits = json!({"workspace": {"didChangeConfiguration": {"dynamicRegistration": true}}});
    let mut client = Client::launch().capabilities(waits).start();
    client.idle();
    let asked = json!(client.all("client/registerCapability"));
    assert_eq!(asked[0]["registrations"][0]["method"], "workspace/didChangeConfiguration");
}
