//! The worker's loop: read a request, respond, and again.

use std::io::{self, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::process::{self, ExitCode};
use std::{env, panic, thread};

use protocol::framing::{Frame, Tag};
use protocol::request::{self, Request};

use crate::{
    allocation, bitcode, coalescing, confinement, cost, facts, intrinsics, overruns, tools, verify,
    warp,
};

/// LLVM recurses along chains of values, types and metadata. Only touched pages cost memory.
const STACK_SIZE: usize = 512 << 20;

/// The allocator seldom gives memory back, so a worker that has grown by this much is replaced.
const MAX_GROWTH: u64 = 256 << 20;

/// The response to a request, or `None` if this build has no such request.
fn respond(name: &[u8], payload: Vec<u8>) -> Option<Vec<u8>> {
    macro_rules! dispatch {
        ($($handler:path),* $(,)?) => {$(
            if name == request_name($handler).as_bytes() {
                return call($handler, payload);
            }
        )*};
    }
    dispatch![
        allocation::allocate,
        bitcode::disassemble,
        coalescing::inspect,
        coalescing::measure,
        cost::measure,
        facts::facts,
        facts::hidden_recurrences,
        intrinsics::find,
        intrinsics::list,
        overruns::find,
        tools::assemble,
        tools::blame,
        tools::compile,
        tools::list_passes,
        tools::list_processors,
        tools::list_targets,
        tools::moment,
        tools::optimize,
        tools::remarks,
        tools::rewrite,
        tools::run,
        tools::trace,
        tools::vectorize,
        verify::locate_failures,
        verify::verify,
        warp::trace,
    ];
    None
}

fn request_name<R: Request>(_: fn(R) -> R::Response) -> &'static str {
    R::NAME
}

fn call<R: Request>(handler: fn(R) -> R::Response, payload: Vec<u8>) -> Option<Vec<u8>> {
    let decoded = request::decode(&payload).ok()?;
    drop(payload);
    Some(request::encode(&handler(decoded)))
}

/// The worker's `main`. Its argument is the memory limit in bytes; its standard input, a socket.
/// It greets `irlens` with `build`.
pub fn serve(build: &str) -> ExitCode {
    let memory = env::args().nth(1).and_then(|bytes| bytes.parse::<u64>().ok());
    let (Some(memory), Ok(channel)) = (memory, confinement::take_channel()) else {
        eprintln!("irlens-llvm {build} is started by `irlens`: run that instead");
        return ExitCode::from(2);
    };
    crate::allocator::install();
    confinement::limit_memory(memory.saturating_add(STACK_SIZE as u64));
    panic::set_hook(Box::new(|panic| {
        eprintln!("a bug in irlens-llvm: {panic}");
        process::abort();
    }));
    thread::scope(|scope| {
        let responder = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, || {
            // An error here means that the parent has gone, which the main thread sees too.
            let _ = respond_to_all(&channel, build);
        });
        match responder {
            Ok(_) => confinement::end_with_parent(&channel),
            Err(error) => eprintln!("cannot reserve a stack of {} MiB: {error}", STACK_SIZE >> 20),
        }
        ExitCode::FAILURE
    })
}

fn respond_to_all(channel: &UnixStream, build: &str) -> io::Result<()> {
    let max_memory = confinement::peak_memory() + MAX_GROWTH;
    let mut input = BufReader::with_capacity(64 << 10, channel);
    send(channel, Tag::Greeting, build.as_bytes())?;
    loop {
        let (name, payload) = (receive(&mut input)?, receive(&mut input)?);
        let Some(response) = respond(&name, payload) else {
            send(channel, Tag::NotUnderstood, &[])?;
            continue;
        };
        let last = confinement::is_retiring() || confinement::peak_memory() > max_memory;
        send(channel, if last { Tag::LastResponse } else { Tag::Response }, &response)?;
    }
}

fn receive(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut header = [0; Frame::SIZE];
    input.read_exact(&mut header)?;
    let mut body = vec![0; Frame::from_bytes(header).ok_or(io::ErrorKind::InvalidData)?.length];
    input.read_exact(&mut body)?;
    Ok(body)
}

/// Sends a frame. A short one takes one write, so that the parent wakes once.
fn send(mut channel: &UnixStream, tag: Tag, body: &[u8]) -> io::Result<()> {
    let (first, rest) = body.split_at(body.len().min(64 << 10));
    channel.write_all(&[&Frame { tag, length: body.len() }.to_bytes(), first].concat())?;
    channel.write_all(rest)
}
