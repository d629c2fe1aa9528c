//! Carries messages between standard input and output and the service.
//!
//! tower-lsp's own transport stops at the first malformed message, holds several copies of a large
//! one, and starts no handler while too many others wait.

mod framing;
mod outbox;
mod parent;
mod uris;

use std::io;
use std::panic::AssertUnwindSafe;
use std::task::Poll;
use std::thread;
use std::time::Instant;

use futures::{FutureExt, SinkExt, StreamExt, future};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::ls_types::InitializeParams;
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

pub use self::outbox::Outbox;
use self::outbox::SHUTDOWN_TIMEOUT;
pub use self::parent::ParentWatch;
use self::uris::ClientUris;
use crate::lsp::convert::lenient;

enum Incoming {
    Request(Request),
    Response(Response),
}

/// Serves until `exit`, or the end of the input.
pub async fn run<S: LanguageServer>(
    mut service: LspService<S>,
    socket: ClientSocket,
    outbox: &Outbox,
) {
    let (requests, mut responses) = socket.split();
    let sender = outbox.clone();
    tokio::spawn(requests.map(move |request| sender.send(&request)).collect::<()>());
    let mut inbox = read_all(outbox.clone());
    let mut in_flight = JoinSet::new();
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
            in_flight.spawn(handler);
        }
        while in_flight.try_join_next().is_some() {}
    }
    let _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, in_flight.join_all()).await;
}

fn handle<S: LanguageServer>(
    service: &mut LspService<S>,
    request: Request,
    outbox: Outbox,
) -> impl Future<Output = ()> + use<S> {
    let (id, method, started) =
        (request.id().cloned(), request.method().to_owned(), Instant::now());
    AssertUnwindSafe(service.call(request)).catch_unwind().map(move |result| {
        let response = match result {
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
            match classify(message, &outbox.client_uris) {
                Ok(message) => drop(sender.blocking_send(message)),
                Err(rejection) => {
                    rejection.error().inspect(|error| tracing::warn!("{}", error.message));
                    outbox.send(&rejection);
                }
            }
        }
    });
    receiver
}

fn classify(
    message: Result<Value, String>,
    client_uris: &ClientUris,
) -> Result<Incoming, Response> {
    let mut message = message.map_err(|reason| {
        Response::from_error(Id::Null, Error { message: reason.into(), ..Error::parse_error() })
    })?;
    let id = serde_json::from_value(message["id"].clone()).unwrap_or(Id::Null);
    let parsed = if message.get("result").or(message.get("error")).is_some() {
        serde_json::from_value(message).map(Incoming::Response)
    } else {
        client_uris.escape(&mut message);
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
            for invalid in lenient::decode::<InitializeParams>(params).1 {
                tracing::warn!("ignoring `{}` in `initialize`: {}", invalid.path, invalid.error);
            }
        }
        _ => {}
    }
}
