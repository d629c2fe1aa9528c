//! The life of a session, and messages that break the protocol.

use serde_json::{Value, json};

use super::Client;

#[test]
fn the_exit_status_tells_whether_shutdown_came_first() {
    let mut orderly = Client::start();
    orderly.request("shutdown", Value::Null);
    orderly.notify("exit", Value::Null);
    assert_eq!(orderly.exit_status().code(), Some(0));

    let mut abrupt = Client::start();
    abrupt.notify("exit", Value::Null);
    assert_eq!(abrupt.exit_status().code(), Some(1));
}

#[test]
fn the_server_ends_with_its_input() {
    let mut client = Client::start();
    client.open("define void @f() {\n  ret void\n}\n");
    client.send_bytes(b"Content-Length: 100\r\n\r\n{\"half\":");
    client.close_input();
    assert_eq!(client.exit_status().code(), Some(1));
}

#[test]
fn malformed_messages_are_refused_and_the_next_one_is_served() {
    let mut client = Client::start();
    let deep = "[".repeat(100_000);
    let bodies: [(&[u8], i32); 6] = [
        (b"{not json", -32700),
        (b"", -32700),
        (b"\xff\xfe", -32700),
        (deep.as_bytes(), -32700),
        (b"[1, 2]", -32600),
        (br#"{"method": "initialized"}"#, -32600),
    ];
    for (body, code) in bodies {
        client.send_body(body);
        assert_eq!(client.finish(&Value::Null).unwrap_err()["code"], code);
    }
    client.send_bytes(b"garbage\r\nContent-Length: many\r\n\r\nmore garbage");
    client.send(json!({"jsonrpc": "2.0", "id": 999, "result": null}));
    client.notify("textDocument/didOpen", json!({"textDocument": 7}));
    assert_eq!(client.try_request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(client.try_request("textDocument/hover", json!(3)).unwrap_err()["code"], -32602);
    assert_eq!(client.open("@g = global i32 0\n").problems(), [""; 0]);
}
