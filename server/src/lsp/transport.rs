//! Carries messages between standard input and output and the service.
//!
//! tower-lsp's own transport stops at the first malformed message, holds several copies of a large
//! one, and starts no handler while too many others wait.

use std::io::{self, Write};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, mpsc as std_mpsc};
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

use futures::{FutureExt, SinkExt, StreamExt, future};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::ls_types::InitializeParams;
use tower_lsp_server::{ClientSocket, LspService};
use tower_service::Service;

use super::backend::Backend;
use super::uris::Spellings;
use super::{framing, lenient};

/// How long a client that has left may still be written to.
const FAREWELL: Duration = Duration::from_secs(2);

/// Sends messages in order, from any thread, without waiting.
#[derive(Clone)]
pub struct Outbox {
    sender: std_mpsc::Sender<Outgoing>,
    spellings: Arc<Spellings>,
}

enum Outgoing {
    Message(Vec<u8>),
    Flush(std_mpsc::Sender<()>),
}

enum Incoming {
    Request(Request),
    Response(Response),
}

impl Outbox {
    pub fn open() -> Self {
        let (sender, receiver) = std_mpsc::channel();
        thread::spawn(move || write_all(receiver));
        Self { sender, spellings: Arc::default() }
    }

    pub fn send(&self, message: &impl Serialize) {
        let body = if self.spellings.is_empty() {
            serde_json::to_vec(message)
        } else {
            let mut message = json!(message);
            self.spellings.restore(&mut message);
            serde_json::to_vec(&message)
        };
        let body = body.expect("protocol types always encode");
        let _ = self.sender.send(Outgoing::Message(body));
    }

    pub fn flush(&self) {
        let (sender, flushed) = std_mpsc::channel();
        let _ = self.sender.send(Outgoing::Flush(sender));
        let _ = flushed.recv_timeout(FAREWELL);
    }
}

/// Returns at `exit`, or at the end of the input.
pub async fn run(mut service: LspService<Backend>, socket: ClientSocket, outbox: &Outbox) {
    let (requests, mut responses) = socket.split();
    let sender = outbox.clone();
    tokio::spawn(requests.map(move |request| sender.send(&request)).collect::<()>());
    let mut inbox = read_all(outbox.clone());
    let mut unanswered = JoinSet::new();
    while let Some(message) = inbox.recv().await {
        let request = match message {
            Incoming::Request(request) => request,
            Incoming::Response(response) => {
                let _ = responses.send(response).await;
                continue;
            }
        };
        let is_exit = request.method() == "exit";
        if is_exit || future::poll_fn(|context| service.poll_ready(context)).await.is_err() {
            break;
        }
        let mut handler = Box::pin(handle(&mut service, request, outbox.clone()));
        // A handler applies its edit, or takes its snapshot, before the next message is looked at.
        if futures::poll!(&mut handler) == Poll::Pending {
            unanswered.spawn(handler);
        }
        while unanswered.try_join_next().is_some() {}
    }
    let _ = tokio::time::timeout(FAREWELL, unanswered.join_all()).await;
}

fn handle(
    service: &mut LspService<Backend>,
    request: Request,
    outbox: Outbox,
) -> impl Future<Output = ()> + use<> {
    let (id, method, started) =
        (request.id().cloned(), request.method().to_owned(), Instant::now());
    AssertUnwindSafe(service.call(request)).catch_unwind().map(move |outcome| {
        let response = match outcome {
            Ok(response) => response.ok().flatten(),
            Err(_) => id.map(|id| Response::from_error(id, Error::internal_error())),
        };
        match response.as_ref().and_then(Response::error) {
            Some(error) => tracing::info!("`{method}` failed: {error}"),
            None => tracing::debug!("`{method}` took {:.1?}", started.elapsed()),
        }
        response.inspect(|response| outbox.send(response));
    })
}

fn read_all(outbox: Outbox) -> mpsc::Receiver<Incoming> {
    let (sender, receiver) = mpsc::channel(16);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(message) = framing::read(&mut input) {
            match classify(message, &outbox.spellings) {
                Ok(message) => drop(sender.blocking_send(message)),
                Err(refusal) => {
                    refusal.error().inspect(|error| tracing::warn!("{}", error.message));
                    outbox.send(&refusal);
                }
            }
        }
    });
    receiver
}

fn classify(message: Result<Value, String>, spellings: &Spellings) -> Result<Incoming, Response> {
    let mut message = message.map_err(|why| {
        Response::from_error(Id::Null, Error { message: why.into(), ..Error::parse_error() })
    })?;
    let id = serde_json::from_value(message["id"].clone()).unwrap_or(Id::Null);
    let parsed = if message.get("result").or(message.get("error")).is_some() {
        serde_json::from_value(message).map(Incoming::Response)
    } else {
        spellings.escape(&mut message);
        normalize_params(&mut message);
        serde_json::from_value(message).map(Incoming::Request)
    };
    parsed.map_err(|error| {
        let message = format!("the message is not JSON-RPC: {error}").into();
        Response::from_error(id, Error { message, ..Error::invalid_request() })
    })
}

/// Puts parameters that real clients send into the one form that the service accepts.
fn normalize_params(request: &mut Value) {
    let Value::Object(request) = request else { return };
    match request.get("method").and_then(Value::as_str) {
        Some("shutdown" | "irlens/idle") => _ = request.remove("params"),
        Some("initialized") => _ = request.insert("params".into(), json!({})),
        // A newer client lists values that the protocol's types do not know.
        Some("initialize") => {
            let Some(params) = request.get_mut("params") else { return };
            for fault in lenient::decode::<InitializeParams>(params).1 {
                tracing::warn!("ignoring `{}` in `initialize`: {}", fault.path, fault.error);
            }
        }
        _ => {}
    }
}

fn write_all(messages: std_mpsc::Receiver<Outgoing>) -> io::Result<()> {
    let mut output = io::BufWriter::with_capacity(64 << 10, io::stdout());
    for message in messages {
        match message {
            Outgoing::Message(body) => {
                write!(output, "Content-Length: {}\r\n\r\n", body.len())?;
                output.write_all(&body)?;
                output.flush()?;
            }
            Outgoing::Flush(flushed) => drop(flushed.send(())),
        }
    }
    Ok(())
}
