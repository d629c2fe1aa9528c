//! Showing generated text to each kind of client, and stopping a command.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use testing::Client;

const TRIPLE: &str = "target triple = \"x86_64\"
define i32 @triple(i32 %n) {
  %product = mul i32 %n, 3
  ret i32 %product
}
";
const ENDLESS: &str = "define void @main() {\n  br label %loop\nloop:\n  br label %loop\n}\n";

#[test]
fn a_plain_client_gets_a_read_only_file_that_follows_saves_and_goes_at_exit() {
    let mut client = Client::start();
    client.open(TRIPLE).command("irlens.compile", json!({})).unwrap();
    let shown = client.all("window/showDocument").pop().unwrap();
    let path = PathBuf::from(&shown["uri"].as_str().unwrap()["file://".len()..]);
    assert!(
        client.shown().contains("lea") && fs::metadata(&path).unwrap().permissions().readonly()
    );

    let params = client.file("test.ll").replace("%n, 3", "%n, 12345").params(Value::Null);
    client.notify("textDocument/didSave", params);
    client.idle();
    assert!(client.shown().contains("12345"), "{}", client.shown());
    drop(client);
    assert!(!path.parent().unwrap().exists());
}

#[test]
fn a_client_that_cannot_show_a_file_is_told_where_it_is() {
    let mut client = Client::launch().capabilities(json!({"window": null})).start();
    let argument = json!({"passes": "default<O2>", "mode": "diff"});
    client.open(&TRIPLE.replace("%n, 3", "%n, 8")).command("irlens.runPasses", argument).unwrap();
    let notices = client.notices();
    let path = notices.iter().find_map(|notice| notice.strip_prefix("The result is in ")).unwrap();
    let diff = fs::read_to_string(path).unwrap();
    assert!(diff.contains("\n-  %product = mul") && diff.contains("\n+  %product = shl"), "{diff}");
}

#[test]
fn a_live_view_is_made_again_after_an_edit() {
    let mut client = Client::launch().rich().start();
    client.open(TRIPLE).command("irlens.compile", json!({})).unwrap();
    let shown = client.all("irlens/show").pop().unwrap();
    assert_eq!((&shown["live"], &shown["source"]), (&json!(true), &json!(client.uri("test.ll"))));
    client.file("test.ll").replace("%n, 3", "%n, 12345");
    assert!(client.view(&shown["uri"])["text"].as_str().unwrap().contains("12345"));

    let unknown = json!({"uri": "irlens:///0/gone.s"});
    let refusal = client.try_request("workspace/textDocumentContent", unknown).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("no longer kept"), "{refusal}");
}

#[test]
fn a_command_stops_at_a_cancellation_or_at_the_progress_button() {
    for by_button in [false, true] {
        let mut client = Client::start();
        let argument = json!({"uri": client.open(ENDLESS).uri, "timeLimit": 3600});
        let params = json!({"command": "irlens.run", "arguments": [argument]});
        let id = client.begin("workspace/executeCommand", params);
        let progress = client.wait_for(|message| message["params"]["value"]["kind"] == "begin");
        assert_eq!(client.file("test.ll").problems(), [""; 0]);
        if by_button {
            client.notify(
                "window/workDoneProgress/cancel",
                json!({"token": progress["params"]["token"]}),
            );
        } else {
            client.notify("$/cancelRequest", json!({"id": id}));
        }
        assert_eq!(client.finish(&id).unwrap_err()["code"], -32800);
        client.wait_for(|message| message["params"]["value"]["kind"] == "end");
    }
}
