//! What can be learnt about a function, by our own means and by asking LLVM.

pub mod aggregates;
pub mod coalescing;
pub mod constants;
pub mod demangle;
pub mod facts;
pub mod gpu;
pub mod layout;
pub mod libc;
pub mod operations;
pub mod pressure;
pub mod profile;
pub mod slice;
pub mod source;
pub mod summary;
