//! The life of a session, and messages that break the protocol.

use std::process::{Command, Stdio};

use serde_json::{Value, json};
use testing::Client;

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

#[test]
fn shutdown_takes_empty_parameters() {
    for params in [json!({}), json!([])] {
        let mut client = Client::start();
        client.request("shutdown", params.clone());
        client.notify("exit", params);
        assert_eq!(client.exit_status().code(), Some(0));
    }
}

#[test]
fn the_server_ends_with_the_clients_process_though_its_input_stays_open() {
    for by_flag in [true, false] {
        let mut editor = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let launch = if by_flag {
            Client::launch().argument(&format!("--clientProcessId={}", editor.id()))
        } else {
            Client::launch().hello(json!({"processId": editor.id()}))
        };
        let mut client = launch.without_llvm().start();
        assert_eq!(client.open("@g = global ptr @missing\n").problems().len(), 1);
        // This closes the input of `cat`, which ends it.
        editor.wait().unwrap();
        client.wait_for_the_end();
        assert_eq!(client.exit_status().code(), Some(1));
    }
}

#[test]
fn a_client_whose_process_cannot_be_seen_is_served() {
    let mut client = Client::launch().hello(json!({"processId": i32::MAX})).start();
    assert_eq!(client.open("@g = global ptr @missing\n").problems().len(), 1);
}

#[test]
fn a_uri_may_be_unescaped_and_is_echoed_as_it_came() {
    let no_versions = json!({"workspace": {"workspaceEdit": null}});
    for launch in [Client::launch(), Client::launch().capabilities(no_versions)] {
        let mut client = launch.without_llvm().start();
        for name in ["a b", "[id]", "é日本", "100%", "c#", "why?", "{a|b}^`\""] {
            // The configuration is found only by the right path.
            client.write(&format!("{name}/irlens.toml"), "ignore = [\"unused-suppression\"]\n");
            let text = "@a = global double 1 ; irlens: ignore[phi]\n";
            let mut file = client.open_as(&format!("{name}/t.ll"), text);
            assert_eq!(file.problems().len(), 1, "{name}");
            assert_eq!(file.at("@a").request("definition", Value::Null)[0]["uri"], file.uri);
            assert_eq!(file.act("all safe fixes").problems(), [""; 0], "{name}");
        }
    }
}

#[test]
fn a_capability_that_does_not_fit_costs_no_other() {
    let newer = json!({"textDocument": {"hover": {"contentFormat": ["asciidoc", "markdown"]}}});
    let mut client = Client::launch().capabilities(newer).start();
    assert!(client.open("$0@g = global i32 0\n").hover().contains("```llvm"));
    assert!(client.log().contains("hover.contentFormat[0]"), "{}", client.log());
}

#[test]
fn the_log_holds_warnings_and_more_on_request() {
    for level in ["", "debug"] {
        let mut client = Client::launch().without_llvm().env("IRLENS_LOG", level).start();
        client.open("$0@g = global i32 0\n").hover();
        let log = client.log();
        assert!(log.contains("WARN LLVM is not available"), "{log}");
        assert_eq!(log.contains("`textDocument/hover` took"), level == "debug", "{log}");
    }
}
