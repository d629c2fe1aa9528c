//! The requests that irlens sends to an LLVM worker, and their responses, as plain data.
//!
//! This is all that the worker knows of irlens.

pub mod allocation;
pub mod bitcode;
pub mod coalescing;
pub mod cost;
pub mod facts;
pub mod framing;
pub mod gpu;
pub mod intrinsics;
pub mod machine_ir;
pub mod overruns;
pub mod pipeline;
pub mod request;
pub mod shared_text;
pub mod target;
pub mod tools;
pub mod verify;
pub mod wording;
