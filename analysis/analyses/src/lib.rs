//! What can be learnt about a function, by our own means and by asking LLVM.

pub mod coalescing;
pub mod constants;
pub mod demangle;
pub mod facts;
pub mod layout;
pub mod pressure;
pub mod slice;
