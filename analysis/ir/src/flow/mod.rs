//! Dominators and loops, over a plain graph of block ids.

mod dominators;
mod graph;
mod loops;

pub use dominators::Dominators;
pub use graph::Graph;
pub use loops::{Loop, Loops};
