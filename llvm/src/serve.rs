//! The worker's loop: read a question, answer it, and again.

use std::io::{self, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::process::{self, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, panic, thread};

use protocol::framing::{Frame, Tag};
use protocol::request;
use protocol::request::{Failure, Request};

use crate::{HANDLERS, confinement};

/// LLVM recurses along chains of values, types and metadata. Only touched pages cost memory.
const STACK: usize = 512 << 20;

/// The allocator seldom gives memory back, so a worker that has grown by this much is replaced.
const MOST_GROWTH: u64 = 256 << 20;

static RETIRING: AtomicBool = AtomicBool::new(false);

/// Answers one kind of question. Make one with [`handler!`](crate::handler).
pub struct Handler {
    pub name: &'static str,
    pub answer: fn(Vec<u8>) -> Result<Vec<u8>, Failure>,
}

/// The [`Handler`] for a `fn(Q) -> Q::Response`.
#[macro_export]
macro_rules! handler {
    ($function:path) => {
        $crate::Handler {
            name: $crate::Handler::name_of($function),
            answer: |payload| $crate::Handler::call($function, payload),
        }
    };
}

impl Handler {
    pub const fn name_of<Q: Request>(_: fn(Q) -> Q::Response) -> &'static str {
        Q::NAME
    }

    pub fn call<Q: Request>(
        function: fn(Q) -> Q::Response,
        payload: Vec<u8>,
    ) -> Result<Vec<u8>, Failure> {
        let asked = request::decode(&payload)?;
        drop(payload);
        Ok(request::encode(&function(asked)))
    }
}

/// Makes the current answer this worker's last, so that its handler may leak or change global state.
pub fn retire() {
    RETIRING.store(true, Ordering::Relaxed);
}

/// The worker's `main`. Its argument is the memory limit in bytes; its standard input, a socket.
/// It greets `irlens` with `build`.
pub fn serve(build: &str) -> ExitCode {
    let memory = env::args().nth(1).and_then(|bytes| bytes.parse::<u64>().ok());
    let (Some(memory), Ok(channel)) = (memory, confinement::take_channel()) else {
        eprintln!("irlens-llvm {build} is started by `irlens`: run that instead");
        return ExitCode::from(2);
    };
    confinement::limit_memory(memory.saturating_add(STACK as u64));
    panic::set_hook(Box::new(|panic| {
        eprintln!("a bug in irlens-llvm: {panic}");
        process::abort();
    }));
    thread::scope(|scope| {
        let answering = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || {
            // An error here means that the parent has gone, which the main thread sees too.
            let _ = answer_all(&channel, build);
        });
        match answering {
            Ok(_) => confinement::end_with_parent(&channel),
            Err(error) => eprintln!("cannot reserve a stack of {} MiB: {error}", STACK >> 20),
        }
        ExitCode::FAILURE
    })
}

fn answer_all(channel: &UnixStream, build: &str) -> io::Result<()> {
    let most_memory = confinement::peak_memory() + MOST_GROWTH;
    let mut input = BufReader::with_capacity(64 << 10, channel);
    send(channel, Tag::Greeting, build.as_bytes())?;
    loop {
        let (name, payload) = (receive(&mut input)?, receive(&mut input)?);
        let handler =
            HANDLERS.iter().copied().flatten().find(|handler| handler.name.as_bytes() == name);
        let Some(Ok(answer)) = handler.map(|handler| (handler.answer)(payload)) else {
            send(channel, Tag::NotUnderstood, &[])?;
            continue;
        };
        let last = RETIRING.load(Ordering::Relaxed) || confinement::peak_memory() > most_memory;
        send(channel, if last { Tag::LastResponse } else { Tag::Response }, &answer)?;
    }
}

fn receive(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut header = [0; Frame::SIZE];
    input.read_exact(&mut header)?;
    let mut body = vec![0; Frame::from_bytes(header).ok_or(io::ErrorKind::InvalidData)?.length];
    input.read_exact(&mut body)?;
    Ok(body)
}

/// One write, so that the parent wakes once.
fn send(mut channel: &UnixStream, tag: Tag, body: &[u8]) -> io::Result<()> {
    let (first, rest) = body.split_at(body.len().min(64 << 10));
    channel.write_all(&[&Frame { tag, length: body.len() }.to_bytes(), first].concat())?;
    channel.write_all(rest)
}
