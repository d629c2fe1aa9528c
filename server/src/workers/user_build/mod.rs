//! Responds to requests with the programs of the user's own build of LLVM.
//!
//! What those cannot do, such as telling known bits, goes on to a worker.

mod assembly;
mod code;
mod dispatch;
mod flags;
mod job;
mod lists;
mod machine_ir;
mod passes;
mod prepare;
mod programs;
mod ptxas;
mod remarks;
mod spills;
mod verify;

pub(super) use job::Job;
pub use programs::UserBuild;
