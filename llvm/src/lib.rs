//! The worker process, which responds to the requests of `protocol` with LLVM 22.
//!
//! LLVM may abort, hang or exhaust memory on any input. Nothing here guards against that: the
//! process that started the worker does.

// What the handlers share.
mod allocator;
mod bridge;
mod confinement;
mod load;
mod messages;
mod slice;
mod target;

// The handlers, named as in `protocol`.
mod allocation;
mod bitcode;
mod coalescing;
mod cost;
mod facts;
mod intrinsics;
mod overruns;
mod tools;
mod verify;
mod warp;

mod serve;

pub use serve::serve;
