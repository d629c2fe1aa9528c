//! Compares what irlens says of a file with what LLVM's own programs say. The end-to-end tests do
//! so on a few files, and `measure` on many.

pub mod coalescing;
pub mod scev;
pub mod spills;
mod tally;
pub mod tools;

pub use tally::Tally;
