//! Inlay hints.

use serde_json::{Value, json};
use testing::Client;

use super::EXAMPLE;

/// Each as the first word of its line, and its label.
fn shown(hints: &[Value]) -> Vec<String> {
    let show = |hint: &Value| {
        let line = EXAMPLE.lines().nth(hint["position"]["line"].as_u64().unwrap() as usize);
        let word = line.unwrap().split_whitespace().next().unwrap();
        format!("{word} {}", hint["label"].as_str().unwrap())
    };
    hints.iter().map(show).collect()
}

fn hints(client: &mut Client) -> Vec<String> {
    shown(&client.file("facts.ll").inlay_hints())
}

#[test]
fn each_kind_has_a_setting() {
    let mut client = Client::start();
    client.open_as("facts.ll", EXAMPLE);
    let by_default = [
        "rows: 64 trips",
        "%row {0,+,1}",
        "columns: 100 trips",
        "%column {0,+,1}",
        "%cell {{%matrix,+,400}<%rows>,+,4}",
        "loop: ≤ 2147483647 trips",
        "%i {0,+,1}",
        "%item {%items,+,4}",
        "test: 10 trips after sroa and loop-rotate",
    ];
    assert_eq!(hints(&mut client), by_default);

    client.configure(json!({"inlayHints": {"tripCounts": false, "recurrences": false}}));
    assert_eq!(hints(&mut client), [""; 0]);

    let only_bits = json!({"tripCounts": false, "recurrences": false, "knownBits": true});
    client.configure(json!({"inlayHints": only_bits}));
    let bits = hints(&mut client);
    assert_eq!(bits[0], "%offset top 16 bits zero, multiple of 8", "`%low` shows its own bits");
}

#[test]
fn only_the_view_has_hints() {
    let mut client = Client::start();
    let mut file = client.open(EXAMPLE);
    file.inlay_hints();
    let view = EXAMPLE.find("columns:").unwrap()..EXAMPLE.find("%cell =").unwrap();
    let hints = file.request("inlayHint", json!({"range": file.range(view)}));
    assert_eq!(shown(hints.as_array().unwrap()), ["columns: 100 trips", "%column {0,+,1}"]);
    assert!(hints[0]["tooltip"]["value"].as_str().unwrap().contains("inside `%rows`"));
}
