//! Answers the questions of `analysis` with LLVM 22, inside a worker process.
//!
//! LLVM may abort, hang or exhaust memory on any input. Nothing here guards against that: the
//! process that started the worker does.

pub mod bridge;
mod confinement;
pub mod messages;
pub mod reading;
mod serve;
pub mod target;

mod facts;
mod intrinsics;
mod performance;
mod tables;
mod tools;
mod verdict;

pub use serve::{Handler, retire, serve};

const HANDLERS: &[&[Handler]] = &[
    verdict::HANDLERS,
    facts::HANDLERS,
    performance::HANDLERS,
    tools::HANDLERS,
    tables::HANDLERS,
    intrinsics::HANDLERS,
];
