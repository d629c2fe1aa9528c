//! Messages on standard input and output.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use anyhow::{Context, Result};
use emmy_dap_types::events::Event;
use emmy_dap_types::requests::Command;
use emmy_dap_types::responses::ResponseBody;
use serde::Serialize;
use serde_json::{Value, json};

pub(super) struct Request {
    seq: i64,
    pub name: String,
    pub arguments: Value,
    /// The request as the protocol defines it, or why it is none.
    pub command: Result<Command, String>,
}

/// Another thread reads the requests, so that one can arrive while the program runs.
pub(super) struct Connection {
    requests: Receiver<Result<Request>>,
    sent: i64,
    /// Why the input cannot be read any further.
    failure: Option<anyhow::Error>,
    /// The numbers that the client gives to the first line and the first column.
    pub first_line: i64,
    pub first_column: i64,
}

impl Connection {
    pub fn open() -> Self {
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Some(request) = read(&mut input).transpose()
                && sender.send(request).is_ok()
            {}
        });
        Self { requests, sent: 0, failure: None, first_line: 1, first_column: 1 }
    }

    /// Waits for a request. There is none once the client has gone.
    pub fn next(&mut self) -> Option<Request> {
        self.requests.recv().ok()?.map_err(|error| self.failure = Some(error)).ok()
    }

    /// A request that is waiting, or `Some(None)` once the client has gone.
    pub fn poll(&mut self) -> Option<Option<Request>> {
        match self.requests.try_recv() {
            Ok(request) => Some(request.map_err(|error| self.failure = Some(error)).ok()),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(None),
        }
    }

    pub fn close(self) -> Result<()> {
        self.failure.map_or(Ok(()), |error| Err(error.context("cannot read the client's message")))
    }

    pub fn respond(&mut self, request: &Request, reply: Result<ResponseBody>) {
        self.respond_with(request, reply.map(|body| json!(body)["body"].take()));
    }

    pub fn respond_with(&mut self, request: &Request, body: Result<Value>) {
        let mut response =
            json!({"request_seq": request.seq, "command": request.name, "success": body.is_ok()});
        match body {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(error) => response["message"] = json!(format!("{error:#}")),
        }
        self.send("response", response);
    }

    pub fn announce(&mut self, event: Event) {
        self.send("event", event);
    }

    fn send(&mut self, kind: &str, message: impl Serialize) {
        self.sent += 1;
        let mut message = json!(message);
        (message["seq"], message["type"]) = (json!(self.sent), json!(kind));
        let (text, mut output) = (message.to_string(), io::stdout().lock());
        // A client that has gone also ends the input, which ends the session.
        let _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())
            .and_then(|()| output.flush());
    }
}

fn read(input: &mut impl BufRead) -> Result<Option<Request>> {
    let (mut length, mut line) = (None, String::new());
    while line != "\r\n" {
        line.clear();
        if input.read_line(&mut line)? == 0 {
            return Ok(None);
        }
        length = line
            .strip_prefix("Content-Length:")
            .map(|it| it.trim().parse())
            .transpose()?
            .or(length);
    }
    let mut body = Vec::new();
    input.take(length.context("it has no `Content-Length`")?).read_to_end(&mut body)?;
    let message: Value = serde_json::from_slice(&body)?;
    let name = message["command"].as_str().unwrap_or_default().to_string();
    let arguments =
        message.get("arguments").filter(|it| !it.is_null()).map_or(json!({}), Value::clone);
    let command = serde_json::from_value(json!({"command": name, "arguments": arguments}));
    let command = command.map_err(|error| format!("cannot serve `{name}`: {error}"));
    Ok(Some(Request { seq: message["seq"].as_i64().unwrap_or(0), name, arguments, command }))
}
