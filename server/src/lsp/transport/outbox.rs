//! The messages on their way to standard output.

use std::io::{
    Write, {self},
};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::uris::ClientUris;

/// How long a client that has left may still be written to.
pub(super) const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);

/// Sends messages in order, from any thread, without waiting.
#[derive(Clone)]
pub struct Outbox {
    sender: mpsc::Sender<Outgoing>,
    pub(super) client_uris: Arc<ClientUris>,
}

enum Outgoing {
    Message(Vec<u8>),
    Flush(mpsc::Sender<()>),
}

impl Outbox {
    pub fn open() -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || write_all(receiver));
        Self { sender, client_uris: Arc::default() }
    }

    pub fn send(&self, message: &impl Serialize) {
        let body = if self.client_uris.is_empty() {
            serde_json::to_vec(message)
        } else {
            let mut message = json!(message);
            self.client_uris.restore(&mut message);
            serde_json::to_vec(&message)
        };
        let body = body.expect("protocol types always encode");
        let _ = self.sender.send(Outgoing::Message(body));
    }

    pub fn flush(&self) {
        let (sender, flushed) = mpsc::channel();
        let _ = self.sender.send(Outgoing::Flush(sender));
        let _ = flushed.recv_timeout(SHUTDOWN_TIMEOUT);
    }
}

fn write_all(messages: mpsc::Receiver<Outgoing>) -> io::Result<()> {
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
