//! `irlens debug`, as a client of the Debug Adapter Protocol sees it.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use testing::{Project, read};

const COUNTER: &str = r#"@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @square(i32 %x) {
  %y = mul nsw i32 %x, %x
  ret i32 %y
}

define i32 @count(i32 %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = call i32 @square(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %next)
  ret i32 %square
}
"#;

struct Client {
    project: Project,
    adapter: Child,
    output: BufReader<ChildStdout>,
    events: VecDeque<Value>,
    /// All that the adapter has sent as `output`.
    printed: String,
}

impl Client {
    fn new(text: &str) -> Self {
        let project = Project::new().with("a.ll", text);
        let mut command = project.command(&["debug"]);
        let mut adapter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(adapter.stdout.take().unwrap());
        let mut client =
            Self { project, adapter, output, events: VecDeque::new(), printed: String::new() };
        assert_eq!(
            client.ask("initialize", json!({"adapterID": "irlens"}))["supportsStepBack"],
            true
        );
        client
    }

    /// Launches the function, and stops at its entry.
    fn launch(text: &str, function: &str, args: &[&str]) -> Self {
        let mut client = Self::new(text);
        client.ask(
            "launch",
            json!({"program": "a.ll", "function": function, "args": args, "stopOnEntry": true}),
        );
        client.event("initialized");
        assert_eq!(client.go("configurationDone").0, "entry");
        client
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the adapter has ended");
        }
        let mut body =
            vec![0; header.trim_start_matches("Content-Length:").trim().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        self.printed.extend(message["body"]["output"].as_str());
        message
    }

    fn try_ask(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        let body = json!({"seq": 1, "type": "request", "command": command, "arguments": arguments})
            .to_string();
        write!(
            self.adapter.stdin.as_ref().unwrap(),
            "Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        loop {
            match self.receive() {
                event if event["type"] == "event" => self.events.push_back(event),
                response if response["success"] == true => return Ok(response["body"].clone()),
                response => return Err(response["message"].as_str().unwrap().into()),
            }
        }
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.try_ask(command, arguments).unwrap()
    }

    /// The next event other than output, which must be of this kind.
    #[track_caller]
    fn event(&mut self, kind: &str) -> Value {
        loop {
            let event = self.events.pop_front().unwrap_or_else(|| self.receive());
            if event["event"] != "output" {
                assert_eq!(event["event"], kind, "{}", self.printed);
                return event["body"].clone();
            }
        }
    }

    /// Why the program stops after a request, and the line of each call.
    #[track_caller]
    fn go(&mut self, command: &str) -> (String, Vec<u64>) {
        self.ask(
            command,
            if command == "configurationDone" { json!({}) } else { json!({"threadId": 1}) },
        );
        let reason = self.event("stopped")["reason"].as_str().unwrap().into();
        let frames = self.ask("stackTrace", json!({"threadId": 1}))["stackFrames"].take();
        (reason, frames.as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect())
    }

    fn break_at(&mut self, breakpoints: Value) -> Value {
        let source = json!({"path": self.project.path("a.ll")});
        self.ask("setBreakpoints", json!({"source": source, "breakpoints": breakpoints}))["breakpoints"].take()
    }

    fn evaluate(&mut self, expression: &str) -> String {
        let reply = self.try_ask("evaluate", json!({"expression": expression}));
        reply.map_or_else(|error| error, |body| body["result"].as_str().unwrap().into())
    }

    /// The children of a node, each as `NAME = VALUE`.
    fn children(&mut self, node: &Value) -> Vec<String> {
        let children =
            self.ask("variables", json!({"variablesReference": node["variablesReference"]}));
        let show = |it: &Value| {
            format!("{} = {}", it["name"].as_str().unwrap(), it["value"].as_str().unwrap())
        };
        children["variables"].as_array().unwrap().iter().map(show).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.adapter.stdin.take());
        let _ = self.adapter.wait();
    }
}

#[test]
fn steps_go_in_over_out_and_back() {
    let mut client = Client::launch(COUNTER, "count", &["3"]);
    let moves: [(&str, &[u64]); 8] = [
        ("next", &[14]),
        ("next", &[15]),
        ("stepBack", &[14]),
        ("stepIn", &[5, 14]),
        ("next", &[6, 14]),
        ("stepBack", &[5, 14]),
        ("stepOut", &[15]),
        ("reverseContinue", &[11]),
    ];
    for (command, lines) in moves {
        assert_eq!(client.go(command).1, lines, "{command}");
    }
}

#[test]
fn a_conditional_breakpoint_is_met_in_both_directions() {
    let mut client = Client::launch(COUNTER, "@count", &["50000"]);
    let set = client.break_at(json!([
        {"line": 12, "condition": "%i == 7 || %i > 30000 && %i < 30002"},
        {"line": 15, "condition": "%square == poison && %i < 46342"},
        {"line": 2},
        {"line": 5, "condition": "%z == 1"},
    ]));
    assert_eq!(set[0]["line"], 14);
    assert_eq!(set[2]["verified"], false);
    assert_eq!(set[3]["message"], "`@square` has no value `%z`");
    let moves = [
        ("continue", "7"),
        ("continue", "30001"),
        ("continue", "46341"),
        ("reverseContinue", "30001"),
        ("reverseContinue", "7"),
    ];
    for (command, count) in moves {
        assert_eq!(client.go(command).0, "breakpoint");
        assert_eq!(client.evaluate("%i"), count);
    }
}

#[test]
fn going_back_and_forth_prints_nothing_twice() {
    let mut client = Client::launch(COUNTER, "count", &["3"]);
    client.break_at(json!([{"line": 20}]));
    for command in ["continue", "stepBack", "continue"] {
        client.go(command);
    }
    client.ask("continue", json!({"threadId": 1}));
    assert_eq!(client.event("exited")["exitCode"], 0);
    client.event("terminated");
    assert_eq!(client.printed, "3\n@count returned 4\n");
}

#[test]
fn poison_shows_where_it_was_made() {
    let mut client = Client::launch(COUNTER, "square", &["i32 65536"]);
    assert_eq!(client.evaluate("%y"), "`%y` has not been computed yet");
    client.go("next");
    let scopes = client.ask("scopes", json!({"frameId": 1}));
    assert_eq!(client.children(&scopes["scopes"][0]), ["%x = 65536", "%y = poison"]);
    let poison = client.ask("evaluate", json!({"expression": "%y"}));
    assert_eq!(client.children(&poison)[1], "made at = line 5: %y = mul nsw i32 %x, %x");
    let inline = client.ask("inlineValues", json!({"frameId": 1}));
    assert_eq!(inline["values"][1], json!({"line": 5, "text": "%y = poison"}));
}

#[test]
fn a_use_after_free_stops_the_program_and_can_be_undone() {
    let mut client = Client::launch(&read("examples/use-after-free.ll"), "main", &[]);
    assert_eq!(client.go("continue"), ("exception".into(), vec![16, 31]));
    let fault = client.ask("exceptionInfo", json!({"threadId": 1}));
    assert!(fault["description"].as_str().unwrap().contains("line 24: it was freed here"));
    assert!(client.evaluate("%node").ends_with("(dangling)"));

    assert_eq!(client.go("stepBack").1, [15, 31]);
    assert_eq!(
        [client.evaluate("*%node"), client.evaluate("i8 *%node"), client.evaluate("*%link")],
        ["42", "42", "null"]
    );
    let node = client.ask("evaluate", json!({"expression": "%node"}));
    assert_eq!(client.children(&node)[1], "object = a heap object of 16 bytes");
    let memory =
        client.ask("readMemory", json!({"memoryReference": node["memoryReference"], "count": 20}));
    assert_eq!(
        (&memory["data"], &memory["unreadableBytes"]),
        (&json!("KgAAAAAAAAAAAAAAAAAAAA=="), &json!(4))
    );
    assert_eq!(client.evaluate("@format"), r#"@format → c"%ld\0A\00""#);
}

#[test]
fn a_running_program_can_be_paused() {
    let mut client = Client::launch(COUNTER, "count", &["0"]);
    client.ask("continue", json!({"threadId": 1}));
    assert_eq!(client.go("pause").0, "pause");
    client.ask("setFunctionBreakpoints", json!({"breakpoints": [{"name": "square"}]}));
    assert_eq!(client.go("continue"), ("breakpoint".into(), vec![5, 14]));
}

#[test]
fn a_bad_request_gets_an_error_and_the_session_goes_on() {
    let mut client = Client::new(COUNTER);
    let launches = [
        (json!({}), "program"),
        (json!({"program": "none.ll"}), "cannot read none.ll"),
        (json!({"program": "a.ll"}), "there is no function `@main`"),
        (json!({"program": "a.ll", "function": "count"}), "takes 1 argument"),
        (json!({"program": "a.ll", "text": "define void @main() {\n}"}), "LLVM rejects"),
    ];
    for (arguments, words) in launches {
        assert!(client.try_ask("launch", arguments).unwrap_err().contains(words), "{words}");
    }
    assert!(client.try_ask("nonsense", json!({})).is_err());
    client.ask("launch", json!({"program": "a.ll", "function": "count", "args": ["1"]}));
}
