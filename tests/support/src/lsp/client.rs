//! Drives the real server as an editor would. It waits for responses or for idle, never for a timer.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::file::File;
use crate::executables;

/// Only turns a hang into a failure.
const HANG_TIMEOUT: Duration = Duration::from_secs(180);

/// How to start a server. The default is a plain client with UTF-16 and pushed diagnostics.
pub struct Launch {
    capabilities: Value,
    settings: Value,
    /// Replaces members of the parameters of `initialize`.
    hello: Value,
    command: Command,
    root: TempDir,
}

/// Fails the test, when dropped, if the server has panicked.
pub struct Client {
    /// What the server offered.
    pub capabilities: Value,
    /// Each request and notification from the server, in order.
    pub received: Vec<Value>,
    pub settings: Value,
    /// Whether a question to the user is answered with its first button, or dismissed.
    pub accepts: bool,
    /// The words in the button to press, in place of the first.
    pub prefers: Option<String>,
    /// Whether messages and titles stay as they are sent. Otherwise their ‘code’ becomes `code`, as
    /// the command line writes it.
    pub is_verbatim: bool,
    /// The size of all that the server has sent.
    pub bytes_received: usize,
    process: Child,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
    responses: HashMap<String, Value>,
    last_id: u64,
    /// By URI.
    pub(super) texts: HashMap<String, (i32, String)>,
    root: TempDir,
    log: tempfile::NamedTempFile,
}

impl Launch {
    /// Adds to the client's capabilities.
    pub fn capabilities(mut self, more: Value) -> Self {
        merge(&mut self.capabilities, more);
        self
    }

    pub fn utf8(self) -> Self {
        self.capabilities(json!({"general": {"positionEncodings": ["utf-8"]}}))
    }

    /// Behaves as our own editors do: it shows `irlens:` documents and has pickers.
    pub fn rich(self) -> Self {
        let commands =
            ["pickTool", "pickPasses", "pickCompileTarget", "pickArguments", "showGraph"];
        let commands = commands.map(|name| format!("irlens.{name}"));
        let irlens = json!({"views": true, "status": true, "commands": commands});
        self.capabilities(json!({"experimental": {"irlens": irlens}}))
    }

    /// The section `irlens`, such as `{"inlayHints": {"knownBits": true}}`.
    pub fn settings(self, settings: Value) -> Self {
        Self { settings, ..self }
    }

    /// Adds to the parameters of `initialize`.
    pub fn hello(self, hello: Value) -> Self {
        Self { hello, ..self }
    }

    pub fn argument(mut self, argument: &str) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn without_llvm(self) -> Self {
        let missing = self.root.path().join("no-such-worker");
        self.env("IRLENS_LLVM", missing)
    }

    pub fn start(mut self) -> Client {
        let log = tempfile::NamedTempFile::new().unwrap();
        self.command.current_dir(self.root.path());
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen().unwrap());
        let mut process = self.command.spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut reader))
                .try_for_each(|message| sender.send(message))
        });
        let mut client = Client {
            capabilities: Value::Null,
            received: Vec::new(),
            settings: self.settings,
            accepts: false,
            prefers: None,
            is_verbatim: false,
            bytes_received: 0,
            input: process.stdin.take(),
            process,
            output,
            responses: HashMap::new(),
            last_id: 0,
            texts: HashMap::new(),
            root: self.root,
            log,
        };
        let mut hello = json!({
            "capabilities": self.capabilities,
            "initializationOptions": client.settings,
            "workspaceFolders": [{"uri": client.uri(""), "name": "root"}],
        });
        merge(&mut hello, self.hello);
        client.capabilities = client.request("initialize", hello)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }
}

impl Client {
    pub fn start() -> Self {
        Self::launch().start()
    }

    pub fn launch() -> Launch {
        let refresh = json!({"refreshSupport": true});
        let capabilities = json!({
            "workspace": {
                "applyEdit": true,
                "workspaceEdit": {"documentChanges": true},
                "inlayHint": refresh,
                "codeLens": refresh,
            },
            "textDocument": {
                "codeAction": {
                    "codeActionLiteralSupport": {"codeActionKind": {"valueSet": [""]}},
                    "dataSupport": true,
                    "isPreferredSupport": true,
                    "resolveSupport": {"properties": ["edit"]},
                },
                "completion": {
                    "completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]},
                },
                "publishDiagnostics": {"relatedInformation": true, "tagSupport": {"valueSet": [1]}},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
                "hover": {"contentFormat": ["markdown"]},
            },
            "window": {"workDoneProgress": true, "showDocument": {"support": true}},
        });
        let (command, root) = (Command::new(executables::irlens()), TempDir::new().unwrap());
        Launch { capabilities, settings: json!({}), hello: json!({}), command, root }
            .argument("server")
    }

    /// A path in the workspace, which starts empty.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.path(name).display())
    }

    /// Writes a file of the workspace, without opening it.
    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Opens `test.ll`. A `$0` in the text is the cursor.
    pub fn open(&mut self, text: &str) -> File<'_> {
        self.open_as("test.ll", text)
    }

    pub fn open_as(&mut self, name: &str, text: &str) -> File<'_> {
        self.open_uri(self.uri(name), text)
    }

    pub fn open_uri(&mut self, uri: String, text: &str) -> File<'_> {
        let (cursor, text) = (text.find("$0"), text.replacen("$0", "", 1));
        let document = json!({"uri": uri, "languageId": "llvm", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.texts.insert(uri.clone(), (1, text));
        File { client: self, uri, cursor: cursor.unwrap_or(0) }
    }

    /// A file that is open already.
    pub fn file(&mut self, name: &str) -> File<'_> {
        File { uri: self.uri(name), client: self, cursor: 0 }
    }

    pub fn configure(&mut self, settings: Value) {
        self.notify("workspace/didChangeConfiguration", json!({"settings": {"irlens": settings}}));
        self.settings = settings;
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        match self.try_request(method, params) {
            Ok(result) => result,
            Err(error) => panic!("{method} failed: {error}"),
        }
    }

    /// The error has a `code` and a `message`.
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.begin(method, params);
        self.finish(&id)
    }

    /// Sends a request and returns its id, without waiting.
    pub fn begin(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        self.last_id.into()
    }

    pub fn finish(&mut self, id: &Value) -> Result<Value, Value> {
        loop {
            if let Some(mut response) = self.responses.remove(&id.to_string()) {
                return response.get("error").cloned().map_or(Ok(response["result"].take()), Err);
            }
            self.receive();
        }
    }

    /// Waits until no background work is left: LLVM's verdict, its rules and pending facts.
    pub fn idle(&mut self) {
        self.request("irlens/idle", Value::Null);
    }

    /// Waits until some message from the server, past or future, is `wanted`.
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(message) = self.received.iter().find(|message| wanted(message)) {
                return message.clone();
            }
            self.receive();
        }
    }

    /// The parameters of each message of one method from the server.
    pub fn all(&self, method: &str) -> Vec<Value> {
        let messages = self.received.iter().filter(|message| message["method"] == method);
        messages.map(|message| message["params"].clone()).collect()
    }

    /// What `window/showMessage` has told the user.
    pub fn notices(&self) -> Vec<String> {
        let notices = self.all("window/showMessage");
        notices.iter().map(|notice| notice["message"].as_str().unwrap().into()).collect()
    }

    /// The text last shown to a plain client, in a temporary file.
    pub fn shown(&self) -> String {
        let shown = self.all("window/showDocument").pop().expect("nothing was shown");
        fs::read_to_string(&shown["uri"].as_str().unwrap()["file://".len()..]).unwrap()
    }

    /// The `text`, `sourceLines` and `marks` of an `irlens:` document.
    pub fn view(&mut self, uri: &Value) -> Value {
        self.request("workspace/textDocumentContent", json!({"uri": uri}))
    }

    /// Makes a `WorkspaceEdit` in the open files, and tells the server.
    pub fn apply(&mut self, edit: &Value) {
        let changes = edit["changes"].as_object().into_iter().flatten();
        let versioned = edit["documentChanges"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|change| (change["textDocument"]["uri"].as_str().unwrap(), &change["edits"]));
        for (uri, edits) in changes.map(|(uri, edits)| (uri.as_str(), edits)).chain(versioned) {
            File { client: self, uri: uri.into(), cursor: 0 }.apply(edits);
        }
    }

    pub fn send(&mut self, message: Value) {
        self.send_body(message.to_string().as_bytes());
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(
            &[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat(),
        );
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).expect("the server closed its input");
    }

    /// What the server has written to its standard error.
    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap_or_default()
    }

    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
    }

    /// Waits until the server closes its output.
    pub fn wait_for_the_end(&mut self) {
        let end =
            std::iter::repeat_with(|| self.output.recv_timeout(HANG_TIMEOUT)).find_map(Result::err);
        assert_eq!(end, Some(mpsc::RecvTimeoutError::Disconnected), "the server is still there");
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }

    fn receive(&mut self) {
        let mut message = self.output.recv_timeout(HANG_TIMEOUT).expect("the server went silent");
        self.bytes_received += message.to_string().len();
        let buttons = message["params"]["actions"].as_array().cloned().unwrap_or_default();
        if !self.is_verbatim {
            restore_backticks(&mut message);
        }
        let Some(method) = message["method"].as_str() else {
            self.responses.insert(message["id"].to_string(), message);
            return;
        };
        let result = match method {
            "workspace/applyEdit" => {
                self.apply(&message["params"]["edit"]);
                json!({"applied": true})
            }
            "workspace/configuration" => json!([self.settings]),
            "window/showMessageRequest" => {
                let is_wanted = |button: &Value| match &self.prefers {
                    Some(words) => button["title"].as_str().unwrap().contains(words),
                    None => self.accepts,
                };
                buttons.into_iter().find(is_wanted).unwrap_or_default()
            }
            "window/showDocument" => json!({"success": true}),
            _ => Value::Null,
        };
        if let Some(id) = message.get("id").filter(|_| self.input.is_some()) {
            self.send(json!({"jsonrpc": "2.0", "id": id, "result": result}));
        }
        self.received.push(message);
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some(input) = &mut self.input {
            let exit = r#"{"jsonrpc":"2.0","method":"exit"}"#;
            let _ = write!(input, "Content-Length: {}\r\n\r\n{exit}", exit.len());
        }
        if std::thread::panicking() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
        let log = self.log();
        eprint!("{log}");
        assert!(std::thread::panicking() || !log.contains("panicked"), "the server panicked");
    }
}

fn read_message(reader: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        reader.read_line(&mut header).ok().filter(|&length| length > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ")?.parse().ok()?;
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

fn restore_backticks(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(restore_backticks),
        Value::Object(members) => {
            for (key, member) in
                members.iter_mut().filter(|(key, _)| *key != "data" && *key != "arguments")
            {
                match member {
                    Value::String(text) if ["message", "title", "reason"].contains(&&key[..]) => {
                        *text = text.replace(['‘', '’'], "`");
                    }
                    _ => restore_backticks(member),
                }
            }
        }
        _ => {}
    }
}

fn merge(base: &mut Value, more: Value) {
    match more {
        Value::Object(more) if base.is_object() => {
            more.into_iter().for_each(|(key, value)| merge(&mut base[key], value));
        }
        more => *base = more,
    }
}
