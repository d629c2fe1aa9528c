//! The language server. Protocol types stay in this folder.
//!
//! Edits apply in the order they arrive. Each request takes a [`state::Snapshot`] at its place in
//! that order, and is handled on another thread.
//!
//! Imports go one way: [`handlers`], then [`jobs`], [`state`], [`transport`] and [`convert`].

mod convert;
mod handlers;
mod jobs;
mod log;
mod memory;
mod state;
mod transport;

use std::process::ExitCode;

/// The stack of a main thread, so that the server can read what the command line can.
const STACK_SIZE: usize = 8 << 20;

/// Serves on standard input and output until the client leaves.
pub fn serve(client_process: Option<u32>) -> ExitCode {
    memory::be_frugal();
    log::start();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .thread_stack_size(STACK_SIZE)
        .enable_time()
        .build();
    let runtime = match runtime {
        Ok(runtime) => runtime,
        Err(error) => {
            tracing::error!("cannot start the server's threads: {error}");
            return ExitCode::from(2);
        }
    };
    let outbox = transport::Outbox::open();
    let (service, socket) = handlers::service(outbox.clone());
    let session = service.inner().session.clone();
    runtime.block_on(async {
        client_process.inspect(|&id| session.parent.watch(id));
        tokio::select! {
            () = transport::run(service, socket, &outbox) => {}
            () = session.parent.ended() => {}
        }
    });
    session.end();
    outbox.flush();
    runtime.shutdown_background();
    if session.was_shut_down() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
